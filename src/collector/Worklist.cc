#include "collector/Worklist.h"

#include <algorithm>
#include <cstdlib>

namespace Memory::Internal {

Worklist::Worklist(FaultInjector& faults, std::size_t limit) : faults_(faults), limit_(limit) {
  Enter(nullptr);
  top_ = begin_;
}

Worklist::~Worklist() {
  while (Shrink()) {
  }
  std::free(spare_);
}

void Worklist::Enter(Segment* segment) {
  segment_ = segment;
  begin_ = segment != nullptr ? segment->objects : first_;
  end_ = begin_ +
         std::min(segment != nullptr ? kSegmentCapacity : kFirstCapacity, limit_ - held_below_);
}

bool Worklist::Grow() {
  const std::size_t held = held_below_ + static_cast<std::size_t>(end_ - begin_);
  if (held == limit_) return false;
  Segment* segment = std::exchange(spare_, nullptr);
  if (segment == nullptr && faults_.Allows()) {
    segment = static_cast<Segment*>(std::malloc(sizeof(Segment)));
  }
  if (segment == nullptr) return false;
  segment->below = segment_;
  held_below_ = held;
  Enter(segment);
  top_ = begin_;
  return true;
}

bool Worklist::Shrink() {
  if (segment_ == nullptr) return false;
  std::free(std::exchange(spare_, segment_));
  held_below_ -= spare_->below != nullptr ? kSegmentCapacity : kFirstCapacity;
  Enter(spare_->below);
  top_ = end_;
  return true;
}

}  // namespace Memory::Internal
