#pragma once

#include "collector/state/Heap.h"

namespace Memory::Internal {

// Whether the RootPtr that owns this cell lies inside a managed object. Checked build only.
bool IsHeldInHeap(const Heap& heap, const Cell& cell);

// Stops the program if roots inside unmarked objects keep those same objects alive. Marking must
// have drained without them.
void CheckForRootLeaks(Heap& heap);

}  // namespace Memory::Internal
