#pragma once

#include <cstddef>

#include "memory/Tuning.h"

// What pacing asks of a cycle, and what it hears back.
namespace Memory::Internal {

struct CyclePlan {
  MovePolicy policy = MovePolicy::kNone;
  bool young = false;  // Frees only what was made since the last cycle began, and moves nothing.
  bool force_update = false;    // One-cycle: no stub is left for the next cycle.
  std::size_t spare_bytes = 0;  // Of empty pools to keep for the allocation that is expected.
};

// Of the objects whose destructors a cycle ran.
struct Destroyed {
  std::size_t bytes = 0;
  std::size_t owned_bytes = 0;  // Outside the heap.
};

struct CycleReport {
  std::size_t external_bytes = 0;  // Owned by the objects that it marked.
  std::size_t emptied_bytes = 0;   // Of pools that it left full of stubs.
  std::size_t revisits = 0;        // Old objects, cards and cells that a young cycle visited.
  Destroyed destroyed;
};

}  // namespace Memory::Internal
