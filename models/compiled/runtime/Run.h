#pragma once

// What the driver shares with the process of one run.

#include <cstddef>

namespace Support {

inline constexpr std::size_t kMostPrinted = std::size_t{1} << 21;

// The exit code of a reference run that is too large to be worth repeating.
inline constexpr int kTooLarge = 77;

struct Shared {
  char oracle[32];  // Empty unless the run called Fail.
  char difference[256];
  unsigned long cycles;
  unsigned long young_cycles;
  unsigned long moves;
  std::size_t printed;
  long values[kMostPrinted];
};

struct RunPlan {
  Shared* shared;
  unsigned long input;
  bool is_reference;
  bool always_collects;
};

void RunProgram(void (*program)(), const RunPlan& given);

}  // namespace Support
