#pragma once

#include "collector/Heap.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

// Checks the pools, the counts, every cell, and (if `read_members`) every traced pointer, with
// the marking invariant while a cycle is marking.
VerifyResult VerifyHeap(Heap& heap, Phase phase, bool read_members);

}  // namespace Memory::Internal
