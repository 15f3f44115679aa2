#pragma once

// The simplifications that Shrink, which removes operations and halves operands, cannot make.

#include <functional>

#include "models/program/Program.h"

namespace Models {

using Keep = std::function<bool(const Program&)>;

// Offers simpler programs until `keep` accepts one. Each is shorter, or as long with a lower opcode
// or lower operands, so repeating this ends.
bool TryRewrites(const Program& program, const Keep& keep);

}  // namespace Models
