#pragma once

// What the test-bed made of one fault, and of many.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/faults/Hunter.h"

namespace Faults {

struct Plan {
  uint32_t first_seed = 1;
  uint32_t seeds = 5;
  std::chrono::milliseconds limit{};
  std::optional<std::chrono::milliseconds> comparison_limit;
  size_t jobs = 1;
  bool save_traces = false;  // Where the stored one is missing, or no longer fails.
};

struct Score {
  // A hunt of any engine whose input fails the unchanged code too, or null.
  [[nodiscard]] const Hunt* FailureOfUnchanged() const;

  std::string name;
  std::vector<Hunt> seeds;              // By libFuzzer.
  std::map<std::string, Hunt> engines;  // On the first seed.
  std::optional<size_t> minimized;      // Operations, from the first seed that caught it.
  bool by_scene = false;                // What that minimised to holds a scene.
  std::string trace;                    // "fails", "saved", "holds" or "missing".
};

// `hunter` has the fault built in.
Score ScoreFault(Hunter& hunter, Hunter& unchanged, const Fault& fault, const Plan& plan);

// Of some hunts. The times and programs are those of the hunts that caught their fault.
struct Summary {
  size_t runs = 0;
  size_t caught = 0;
  double median_seconds = 0;
  double slowest_seconds = 0;
  double median_programs = 0;
  std::map<std::string, size_t> oracles;  // How many each caught first.
};
Summary Summarise(std::span<const Hunt> hunts);

}  // namespace Faults
