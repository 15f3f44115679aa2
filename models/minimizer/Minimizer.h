#pragma once

// Makes a failing program as small as it can, while it fails in the same way.
//
// This links no collector. The replay binary's `shrink` mode calls it with a trial that forks, and
// that mode is how the command line minimises a file.

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>

#include "models/runner/Finding.h"

namespace Models {

// Runs a candidate, and gives its finding only if that is the failure being kept.
using Trial = std::function<std::optional<Finding>(const Program&)>;

struct Minimized {
  Finding finding;
  size_t trials = 0;
  // No operation can go, and no operand or heap setting can be lowered by one step or to 0. False
  // if patience ran out first.
  bool locally_minimal = false;
};

// For a finding that nobody is waiting to minimise further.
inline constexpr std::chrono::seconds kPatience(20);

struct MinimizeOptions {
  std::chrono::milliseconds patience = kPatience;
  std::function<void(const Minimized&)> on_progress = {};  // Called with each smaller finding.
};

Minimized Minimize(const Finding& finding, const Trial& trial, const MinimizeOptions& options = {});

}  // namespace Models
