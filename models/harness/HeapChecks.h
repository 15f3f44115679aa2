#pragma once

// The oracles that look at the heap as a whole: counts, footprint, the verifier, and work.

#include "models/harness/World.h"

namespace Models {

// Between safe points the statistics change by exactly what the program made.
bool CheckAllocationCounts(World& world, const Memory::Stats& stats);
// After a safe point they lie between what must live and what may.
bool CheckLiveCounts(World& world, const Memory::Stats& stats);
// After an exact collection with memory to spare.
bool CheckFootprint(World& world, const Memory::Stats& stats);

// Whatever is gone has been destroyed, and so has every moved-from shell.
bool CheckDestructors(World& world);
bool CheckVerifier(World& world);

// Whether the std::bad_alloc just caught had a cause.
bool CheckRefusal(World& world, uint64_t injected_failures_before);

// The most units of work that one cycle may take.
uint64_t WorkBound(const World& world);

}  // namespace Models
