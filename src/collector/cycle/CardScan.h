#pragma once

#include "collector/cycle/Marker.h"

namespace Memory::Internal {

// Cleans the cards that the last epoch dirtied. A young cycle traces the old objects on them, since
// only there can a slot in the heap lead from an old object to a young one.
class CardScan {
 public:
  CardScan(Heap& heap, Marker& marker) : heap_(heap), marker_(marker) {}

  void Begin() { next_chunk_ = 0; }
  bool Run(Budget& budget);  // True when no card is left.

 private:
  void ScanSmallPool(const Pool& pool);
  void ScanArrayChunk(const Accessor& array, Address chunk);
  void ScanChunk(Address chunk);

  Heap& heap_;
  Marker& marker_;
  Address next_chunk_ = 0;
};

}  // namespace Memory::Internal
