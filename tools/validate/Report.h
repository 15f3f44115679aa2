#pragma once

// All that one validation learned.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/runner/Finding.h"
#include "models/runner/Tally.h"
#include "tools/compiled/Finding.h"

namespace Validate {

// A program for the allocators, which has no trace.
struct AllocatorInput {
  std::string bytes;
  std::string replayer;  // A command, which the path of a file completes.
};

struct Fault {
  std::string stage;
  std::string summary;  // One line.
  std::string log = {};
  std::optional<Models::Finding> finding = {};     // If a program shows it.
  std::optional<AllocatorInput> input = {};        // Likewise.
  std::optional<Compiled::Finding> compiled = {};  // Likewise.
  std::string command = {};                        // What reproduces it.
  std::string file = {};                           // Where the trace, input or log is saved.
};

// A check of speed, pause or memory that the change fails.
struct FailedCostCheck {
  std::string name;
  std::string detail;
};

struct StageResult {
  std::string title;
  std::string outcome;  // "held", "unsafe" or "in doubt".
  double seconds = 0;   // Building included.
  Models::Tally covered = {};
};

struct Comparison {
  std::string workload;
  std::string metric;
  std::string unit;
  std::vector<double> before = {};  // One for each round.
  std::vector<double> after = {};

  [[nodiscard]] double Before() const;  // The median.
  [[nodiscard]] double After() const;
  // These two are shares of a median. Noise is half the range of the less steady side.
  [[nodiscard]] double Change() const;
  [[nodiscard]] double Noise() const;
  // Every run of one side beat every run of the other, over enough rounds for that to mean much.
  [[nodiscard]] bool IsClear() const;
};

struct LineCoverage {
  size_t ran = 0;
  std::map<std::string, std::set<size_t>> never_ran;
};

inline constexpr char kOlder[] = "the unchanged code fails in the same way";
inline constexpr char kUnsteady[] = "it failed once and then held";

struct Report {
  // These two give the stage's outcome.
  std::string Blame(const Fault& found);
  std::string Doubt(Fault found, const std::string& why);

  [[nodiscard]] const char* Verdict() const;
  [[nodiscard]] Models::Tally Covered() const;

  std::vector<StageResult> stages;
  bool safety_examined = false;  // Some stage ran that does more than measure.
  std::optional<Fault> fault;
  // Failures that cannot be blamed on the change, nor set aside. Each summary says why.
  std::vector<Fault> doubts;
  std::vector<FailedCostCheck> costs;
  std::optional<LineCoverage> lines;
  std::vector<Comparison> comparisons;
  std::vector<std::string> warnings;
};

}  // namespace Validate
