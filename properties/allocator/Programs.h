#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <iosfwd>
#include <vector>

#include "models/allocator/Program.h"

namespace AllocatorModel {

// RapidCheck prints a counterexample with this.
void showValue(const Program& program, std::ostream& out);

// Repeat an opcode to make it likelier. Few slots make operations meet on the same block.
rc::Gen<Program> Programs(std::vector<Opcode> opcodes, std::uint8_t slots);
rc::Gen<Program> AnyPrograms();

}  // namespace AllocatorModel
