#pragma once

// Mechanical one-line changes of the library: faults that nobody chose.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/copy/Tree.h"

namespace Faults {

struct Mutant {
  std::string path;
  size_t line;  // From 1.
  std::string original;
  std::string changed;

  bool operator==(const Mutant&) const = default;
};

// Every mutant of the library's .cc files, in an order that the seed decides. Some do not compile.
// Left alone are the verifier and the Inspector, which are part of the test-bed, and what no hunter
// links.
std::vector<Mutant> ShuffledMutants(const Copy::Tree& tree, uint64_t seed);

Copy::Tree Mutated(Copy::Tree tree, const Mutant& mutant);

}  // namespace Faults
