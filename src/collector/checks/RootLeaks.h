#pragma once

#include "collector/state/Heap.h"

namespace Memory::Internal {

// Whether the RootPtr that owns this cell lies inside a managed object. Checked build only.
bool IsHeldInHeap(const Heap& heap, const Cell& cell);

// Whether roots inside unmarked objects keep those same objects alive. That is no error, since the
// program may yet reset one through a raw or weak pointer. Marking must have drained without them.
bool WarnOfRootLeak(Heap& heap);

}  // namespace Memory::Internal
