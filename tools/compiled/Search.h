#pragma once

// Generates, compiles and runs files until the time is over.

#include <cstdint>
#include <functional>

#include "models/runner/Tally.h"
#include "tools/compiled/Finding.h"
#include "tools/compiled/Toolchain.h"

namespace Compiled {

struct SearchPlan {
  uint32_t seed = 1;
  double seconds = 0;       // However few, it runs one file.
  bool keep_going = false;  // After a finding.
};

struct SearchObserver {
  std::function<void(const Finding&)> on_finding;         // The first of each group.
  std::function<void(const Models::Tally&)> on_progress;  // The totals so far.
};

// Gives whether all held.
bool Search(Toolchain& toolchain, const SearchPlan& plan, const SearchObserver& observer);

}  // namespace Compiled
