#pragma once

#include <functional>

#include "models/program/Program.h"

namespace Models {

// Removes operations, and lowers operands and heap settings, while `keep` accepts the result. In
// the end no single operation can go and no single operand can become 0.
Program Shrink(Program program, const std::function<bool(const Program&)>& keep);

}  // namespace Models
