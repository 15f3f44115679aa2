#pragma once

// Runs one lane's libFuzzer program.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/campaign/Corpus.h"
#include "tools/campaign/FuzzerLog.h"

namespace Campaign {

struct FuzzerRun {
  bool failed = false;
  std::optional<std::string> input;  // The one that failed, if the fuzzer knew.
  std::string log;
  std::string tally;
};

// Called several times a second. False ends the run.
using Watcher = std::function<bool(const FuzzerFigures&)>;

// Those of libFuzzer's flags that decide what counts as a failure.
std::vector<std::string> FlagsFor(const Limits& limits);

struct Fuzzer {
  fs::path program;
  fs::path scratch;  // Emptied by each run.
  Limits limits;

  // Starts from `seeds`, and writes what is new to `new_inputs`. With 0 seconds it only runs them.
  [[nodiscard]] FuzzerRun Fuzz(const std::vector<fs::path>& seeds, const fs::path& new_inputs,
                               int seconds, const Watcher& watcher) const;

  // Runs one input. Naming a stack's functions is far slower than running it.
  [[nodiscard]] FuzzerRun Try(std::string_view input, bool symbolise) const;

  // The names of the inputs that give all the corpus's coverage, or that fail. None if cut short.
  [[nodiscard]] std::optional<std::set<std::string>> Needed(const Corpus& corpus,
                                                            const Watcher& watcher) const;
};

}  // namespace Campaign
