#pragma once

#include "collector/state/Heap.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

// Visits the objects that marking has yet to trace.
using GreyObjects = Callback<Callback<const Accessor&>>;

// Checks the pools, the counts, the cards, every cell, and (if `read_members`) every traced
// pointer, with what the write barrier promises for it. The world must be stopped.
VerifyResult VerifyHeap(Heap& heap, bool read_members, GreyObjects grey);

}  // namespace Memory::Internal
