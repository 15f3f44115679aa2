#pragma once

// Makes a failing file smaller. Each function gives a file for which `fails` was true, or its
// argument.

#include <functional>

#include "models/compiled/Tree.h"

namespace Compiled {

using Fails = std::function<bool(const Node& file)>;

// Only removes statements, so `fails` can turn them off instead of compiling each candidate.
Node RemoveStatements(Node file, const Fails& fails);

// Removes what nothing uses, and replaces statements by their children.
Node Simplify(Node file, const Fails& fails);

}  // namespace Compiled
