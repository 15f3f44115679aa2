#pragma once

#include <cstdint>

#include "memory/Build.h"

namespace Memory::Reflection {

// The stored form of a managed pointer: what tracing finds and the collector rewrites.
struct Slot {
  std::uint64_t bits = 0;
#if MEMORY_CHECKED
  std::uint64_t epoch = 0;  // The cycle in which the collector last saw this copy.
#endif
};

}  // namespace Memory::Reflection
