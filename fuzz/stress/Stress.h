#pragma once

#include <chrono>
#include <cstdint>

namespace Stress {

struct Settings {
  unsigned threads = 4;
  std::chrono::milliseconds time{10'000};
  std::uint64_t seed = 1;
};

// Lets threads loose on a heap of tiny pools, then on the default heap, and prints what they did.
// A failed check aborts.
void Run(const Settings& settings);

}  // namespace Stress
