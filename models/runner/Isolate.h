#pragma once

// Runs programs in a child process, so that the caller outlives any failure and can shrink it.

#include <functional>
#include <optional>

#include "models/runner/Finding.h"
#include "models/runner/WatchedRun.h"

namespace Models {

// The finding that ended `body`, if any. A child that dies or leaks outside any run gives a
// finding with no operations.
std::optional<Finding> RunInChild(const std::function<void()>& body, Detail detail = Detail::kFull);

// Runs the program every way, then looks for leaks.
std::optional<Finding> Replay(const Program& program);

// The same with less care, for the many trials of minimising.
std::optional<Finding> ReplayInChild(const Program& program, Detail detail, bool check_leaks);

}  // namespace Models
