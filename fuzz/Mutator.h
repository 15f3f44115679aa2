#pragma once

// Changes programs by whole operations and operands. Changing bytes would shift every later
// operation out of step.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "models/generator/Random.h"
#include "models/program/Program.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace Fuzz {

// The most operations in a program: 66 under libFuzzer's default -max_len, which keeps runs quick,
// and more in proportion to a larger one.
constexpr size_t LongestFor(size_t max_len) { return std::max<size_t>(max_len, 4096) * 66 / 4096; }

void Mutate(Models::Program& program, size_t longest, Models::Random& random);

// Puts a run of the donor's operations into the program.
void CrossOver(Models::Program& program, const Models::Program& donor, size_t longest,
               Models::Random& random);

// Encodes as many operations as fit, and returns the number of bytes written.
size_t EncodeInto(const Models::Program& program, std::span<uint8_t> bytes);

}  // namespace Fuzz
