#pragma once

// Runs programs in a child process, so that the caller outlives any failure and can shrink it.

#include <chrono>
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

// A smaller program whose replay fails in the same way: the smallest found in the time given.
Finding ShrinkFinding(const Finding& finding,
                      std::chrono::seconds patience = std::chrono::seconds(20));

}  // namespace Models
