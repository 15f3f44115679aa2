#pragma once

// Manual allocation, outside the managed heap. See docs/manual-allocation.md.

#include "allocator/AllocationHook.h"  // IWYU pragma: export
#include "allocator/BaseAllocator.h"   // IWYU pragma: export
#include "allocator/ClassAllocator.h"  // IWYU pragma: export
#include "allocator/DebugAllocator.h"  // IWYU pragma: export
#include "allocator/New.h"             // IWYU pragma: export
#include "allocator/StlAllocator.h"    // IWYU pragma: export
