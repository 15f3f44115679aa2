#pragma once

// What each public operation costs in both builds, and what Memory.h costs to compile.

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "bench/driver/Session.h"

namespace Bench {

inline constexpr double kMostCheckedRatio = 5;
inline constexpr double kMostGrowth = 12;
inline constexpr double kMostHeaderSeconds = 1.0 / 3;

struct BuildCost {
  std::array<double, 2> nanoseconds = {};       // For each item, at the small and the large size.
  std::array<double, 2> twin_nanoseconds = {};  // Zero where there is no twin.
  std::array<double, 3> instructions = {};      // In all, at three sizes, each ten times the last.

  // The most that ten times the work multiplied the instructions by.
  [[nodiscard]] double Growth() const;
};

struct OperationCost {
  std::string name;
  BuildCost unchecked = {};
  BuildCost checked = {};

  // Each is the worse of the two sizes, or of the two builds.
  [[nodiscard]] double TwinRatio() const;  // Zero where there is no twin.
  [[nodiscard]] double CheckedRatio() const;
  [[nodiscard]] double Growth() const;
};

struct Costs {
  std::array<size_t, 2> timed_sizes;
  std::array<size_t, 3> counted_sizes;
  std::vector<OperationCost> operations = {};
  double header_seconds = 0;
  std::vector<std::string> failures = {};
};

// `large` is at least 10,000. Measures the operations that start with one of `prefixes`, or all.
Costs MeasureCosts(Session& session, size_t large, const std::vector<std::string>& prefixes);

}  // namespace Bench
