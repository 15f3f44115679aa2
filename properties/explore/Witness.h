#pragma once

// A search can end in ways that no handler sees, such as a stack overflow or SIGKILL. It therefore
// runs in a child, and leaves each program where its parent can read it.

#include <functional>
#include <optional>

#include "models/program/Program.h"
#include "models/runner/Finding.h"

namespace Explore {

// Call it before running a program.
using Announce = std::function<void(const Models::Program&)>;

// However `search` ends its process, the finding holds the program that was running.
std::optional<Models::Finding> RunWitnessed(const std::function<void(const Announce&)>& search);

}  // namespace Explore
