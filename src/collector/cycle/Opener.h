#pragma once

#include <cstddef>

#include "collector/Heap.h"
#include "collector/cycle/Marker.h"

namespace Memory::Internal {

// Makes an object ready for the program to use with no barrier until the next cycle begins:
// scanned, if this cycle is marking, and in the open log.
class Opener {
 public:
  Opener(Heap& heap, Marker& marker) : heap_(heap), marker_(marker) {}

  void Open(Accessor& object);
  // In a large array, only the slice that holds the element.
  void OpenElement(Accessor& array, std::size_t index);

 private:
  Heap& heap_;
  Marker& marker_;
};

}  // namespace Memory::Internal
