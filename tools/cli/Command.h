#pragma once

#include <CLI/CLI.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <string>

#include "tools/cli/Output.h"
#include "tools/cli/Process.h"

namespace Cli {

// Runs once the arguments are parsed. An exception becomes a message and ExitCode::kBadInput.
using Action = std::function<ExitCode(const Output& output)>;

// Each describes its command and options to `command`, and has its own file. Main.cc lists them.
Action DefineBench(CLI::App& command);
Action DefineCheck(CLI::App& command);
Action DefineCompiled(CLI::App& command);
Action DefineExplain(CLI::App& command);
Action DefineExplore(CLI::App& command);
Action DefineMinimize(CLI::App& command);
Action DefineReplay(CLI::App& command);
Action DefineFuzz(CLI::App& command);
Action DefineFindings(CLI::App& command);
Action DefineValidate(CLI::App& command);
Action DefineFaults(CLI::App& command);

// Options that several commands take. Each also sets its variable to the default.
inline void AddJobsOption(CLI::App& command, size_t& jobs, const std::string& what = "Processes") {
  constexpr size_t kMaxJobs = 1024;
  jobs = CountCores();
  command.add_option("--jobs", jobs, what + " at a time (default: one for each core)")
      ->check(CLI::Range(size_t{1}, kMaxJobs));
}

inline void AddSeedOption(CLI::App& command, uint32_t& seed) {
  constexpr uint32_t kMaxSeed = 1'000'000'000;
  seed = 1 + std::random_device()() % kMaxSeed;
  command.add_option("--seed", seed, "Seeds the search (default: a new one each time)")
      ->check(CLI::Range(uint32_t{1}, kMaxSeed));
}

inline void AddLibraryOption(CLI::App& command, std::string& library) {
  command
      .add_option("--library", library,
                  "Link C++ programs with this unpacked archive, and not with the test-bed's own")
      ->type_name("PREFIX")
      ->check(CLI::ExistingPath.description(""));
}

}  // namespace Cli
