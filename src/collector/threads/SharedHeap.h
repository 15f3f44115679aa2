#pragma once

#include "collector/state/Heap.h"
#include "collector/threads/Handshake.h"

namespace Memory::Internal {

// A heap that threads can join.
class SharedHeap : public Heap {
 public:
  SharedHeap(const Tuning* given, ICollector& owner)
      : Heap(given, owner), handshake(tuning.scheduler) {}

  alignas(kCacheLine) Handshake handshake;
};

}  // namespace Memory::Internal
