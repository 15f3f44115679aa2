#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace Interleavings {

struct Bound {
  size_t moves = SIZE_MAX;  // In a row, by all threads together.
  unsigned stops = 1;       // That succeed.
};

struct Result {
  size_t states = 0;
  size_t transitions = 0;
  size_t depth = 0;        // The most moves that any state needs.
  bool exhausted = false;  // More moves would reach no further state.
  std::string violation;   // What broke, then the shortest way there. Empty if all held.
};

// Plays every move from every state of the Stage, breadth first.
Result Search(const Bound& bound);

}  // namespace Interleavings
