#pragma once

// The parts of `check`, and the exhaustive search. Each runs one program, in either build.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "models/runner/Finding.h"
#include "models/runner/Tally.h"
#include "tools/cli/Process.h"
#include "tools/cli/Workspace.h"
#include "tools/compiled/Toolchain.h"

namespace Cli {

struct Stage {
  enum Engine : uint8_t { kGoogleTest, kLibFuzzer, kCompiled };

  const char* title;
  const char* program;  // Its name in the workspace, less the build.
  Engine engine;
  // Its part of the time that is left when it starts. With 0 it runs once, to its end.
  double share = 0;
  const char* corpus = nullptr;
  // The program that replays its inputs, if they are not programs for the collector.
  const Models::FuzzerNames* replayer = nullptr;
  std::span<const char* const> builds = kBuilds;

  [[nodiscard]] std::string ProgramFor(const std::string& build) const;
  // The workspace's names for all that it needs in that build.
  [[nodiscard]] std::vector<std::string> Needs(const std::string& build) const;
};

// One process covers both builds, since it compiles each file itself.
inline constexpr const char* kEitherBuild[] = {"checked or unchecked"};
inline constexpr Stage kCompiledStage = {
    "compiled programs", Compiled::kRunner, Stage::kCompiled, 0.4, nullptr, nullptr, kEitherBuild};

std::span<const Stage> CheckStages();

inline constexpr char kFuzzerTimeout[] = "-timeout=300";

// It reports a finding as a property does.
inline constexpr Stage kExploreStage = {"the exhaustive search", "explore", Stage::kGoogleTest};

// Gives a process of kExploreStage its part of the search, in place of GoogleTest's arguments.
void AssignShard(Process& process, const std::string& bound, size_t shard, size_t shards);

// One process of a stage. Everything that it writes goes to its folder.
struct Job {
  const Stage* stage;
  std::string build;
  std::filesystem::path folder;

  [[nodiscard]] Process Prepare(const Workspace& workspace, std::chrono::milliseconds time,
                                uint32_t seed) const;

  // An artifact is a finding, whatever the exit code. Throws if compiled programs could not be
  // tried, as when there is no compiler.
  [[nodiscard]] bool Held(int exit_code) const;
  [[nodiscard]] std::string Log() const;
  // With the counts "tests" or "inputs", from its engine.
  [[nodiscard]] Models::Tally Covered() const;
  // Throws if it ran nothing, since it would then hold whatever the code does.
  void RequireWork() const;
  // Traces first, then inputs as bytes. Or the C++ files of compiled programs.
  [[nodiscard]] std::vector<std::filesystem::path> Artifacts() const;
};

}  // namespace Cli
