#pragma once

// The stages that run programs on the changed collector and on the model.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/cli/Stage.h"
#include "tools/validate/Judge.h"
#include "tools/validate/Report.h"
#include "tools/validate/Workshop.h"

namespace Validate {

struct SearchStage {
  const char* title;
  const char* program;  // Of a stage of `check`, or of Cli::kExploreStage.
  std::vector<std::string> builds;
  double share = 0;        // Of the time. With 0 it runs once, to its end.
  bool stretched = false;  // `share` has been raised to make up for a busy machine.
};

struct SearchOptions {
  std::chrono::milliseconds time;
  size_t jobs;
  uint32_t seed;
};

class Search {
 public:
  Search(Workshop& workshop, const SearchOptions& options, Report& report)
      : workshop_(workshop), options_(options), report_(report) {}

  // One call of Bazel keeps the cores busy, where one for each stage would not. The fuzzers are
  // left out, since they have flags of their own.
  void BuildAhead(std::span<const SearchStage> stages);

  // Each runs again, with that check waived, whenever it fails a check of cost.
  StageResult Run(const SearchStage& stage);
  StageResult Replay(const Models::Program& program, const std::string& build);

  [[nodiscard]] const Waivers& GetWaivers() const { return waivers_; }
  // Folders of the inputs that the collector's fuzzers kept.
  [[nodiscard]] const std::vector<std::filesystem::path>& Corpora() const { return corpora_; }

 private:
  struct Task {
    Cli::Job job;
    size_t index;
    uint32_t seed;
  };

  [[nodiscard]] size_t TaskCount(const SearchStage& stage) const;
  Cli::Process Prepare(Side side, const SearchStage& stage, const Task& task);
  bool FailsAgain(Side side, const SearchStage& stage, Task task);
  bool InputFails(Side side, const Cli::Job& job);
  std::optional<std::string> BlameInput(Fault fault, const Cli::Job& job);
  std::string BlameCompiled(const std::string& stage, const Compiled::Finding& finding);
  std::string Blame(const SearchStage& stage, const Task& task, const Waivers& ran_with);
  std::string Settle(const std::string& stage, const Models::Program& program,
                     const std::string& build);
  std::string Record(const std::string& stage, const Ruling& ruling);

  Workshop& workshop_;
  const SearchOptions options_;
  Report& report_;
  Waivers waivers_;
  std::vector<std::filesystem::path> corpora_;
};

}  // namespace Validate
