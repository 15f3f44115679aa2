#pragma once

// Walks the real graph beside the model's, from the registers. It is the heart of the graph,
// liveness, dangling, signature and structure oracles, and it changes nothing in the heap.

#include "models/harness/World.h"

namespace Models {

// What the safe point just passed has promised.
struct WalkRules {
  bool forced_update = false;   // Only a local may name a stub.
  bool leaves_stubs = false;    // Whatever moved left a stub.
  bool may_free_stubs = false;  // Or none at all, if no pointer needs it.
  Id must_move_up_to = kNull;   // Older objects moved, unless they have a reason to stay.
};

struct WalkResult {
  size_t visited = 0;
  size_t moved = 0;
  size_t untracked = 0;  // Out of reach at the last walk, so they may have moved unseen.
  uint64_t digest = 0;
};

WalkResult WalkGraph(World& world, const WalkRules& rules);

}  // namespace Models
