#include "collector/cycle/Worklist.h"

#include <algorithm>

namespace Memory::Internal {

Worklist::Worklist(PoolManager& pools, std::size_t limit) : pools_(pools), limit_(limit) {
  Enter(nullptr);
  top_ = begin_;
}

Worklist::~Worklist() {
  while (Shrink() || ReleaseSpare()) {
  }
}

void Worklist::Enter(Segment* segment) {
  segment_ = segment;
  begin_ = segment != nullptr ? segment->objects : first_;
  end_ = begin_ +
         std::min(segment != nullptr ? kSegmentCapacity : kFirstCapacity, limit_ - held_below_);
}

bool Worklist::Grow() {
  const std::size_t held = Size();
  if (held == limit_) return false;
  Segment* segment = spares_;
  if (segment != nullptr) {
    spares_ = segment->below;
  } else {
    const Pool* chunk = pools_.Faults().Allows() ? Arena::Acquire(1, nullptr) : nullptr;
    if (chunk == nullptr) return false;
    Unpoison(chunk->begin, kChunkSize);
    segment = reinterpret_cast<Segment*>(chunk->begin);
  }
  segment->below = segment_;
  held_below_ = held;
  Enter(segment);
  top_ = begin_;
  return true;
}

bool Worklist::Shrink() {
  if (segment_ == nullptr) return false;
  Segment* below = std::exchange(segment_->below, spares_);
  spares_ = segment_;
  held_below_ -= below != nullptr ? kSegmentCapacity : kFirstCapacity;
  Enter(below);
  top_ = end_;
  return true;
}

void Worklist::ForEach(Callback<Accessor&> visit) const {
  const auto visit_all = [&](std::span<Accessor* const> objects) {
    for (Accessor* object : objects) visit(*object);
  };
  visit_all({begin_, top_});
  if (segment_ == nullptr) return;
  for (const Segment* full = segment_->below; full != nullptr; full = full->below) {
    visit_all(full->objects);
  }
  visit_all(first_);
}

bool Worklist::ReleaseSpare() {
  if (spares_ == nullptr) return false;
  const auto spare = reinterpret_cast<Address>(std::exchange(spares_, spares_->below));
  Arena::Release(Arena::ChunkOf(spare), 1, !pools_.Settings().keep_pages);
  return true;
}

}  // namespace Memory::Internal
