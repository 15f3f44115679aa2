#pragma once

// Changes programs by whole operations and operands. Changing bytes would shift every later
// operation out of step.

#include <cstddef>
#include <cstdint>
#include <span>

#include "models/generator/Random.h"
#include "models/program/Program.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace Fuzz {

// Programs grow no longer than this. Longer ones find little more, and each run costs more.
inline constexpr size_t kMaxOperations = 128;

void Mutate(Models::Program& program, Models::Random& random);

// Puts a run of the donor's operations into the program.
void CrossOver(Models::Program& program, const Models::Program& donor, Models::Random& random);

// Encodes as many operations as fit, and returns the number of bytes written.
size_t EncodeInto(const Models::Program& program, std::span<uint8_t> bytes);

}  // namespace Fuzz
