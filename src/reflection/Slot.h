#pragma once

#include <cstdint>

#include "memory/Build.h"

namespace Memory::Reflection {

// The stored form of a managed pointer: what tracing finds and the collector rewrites.
struct Slot {
  std::uint64_t bits = 0;
#if MEMORY_CHECKED
  std::uint64_t stamp = 0;  // When this copy was made or last traced; see collector/state/Stamps.h.
#endif
};

}  // namespace Memory::Reflection
