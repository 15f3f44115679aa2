#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "heap/PoolManager.h"

namespace Memory::Internal {

// A stack of objects to scan. It grows and shrinks by segments, so no push or pop is slow,
// and it may refuse a push. Segments are arena chunks, because one call to malloc can stall to tidy
// up after a million destructors.
class Worklist {
 public:
  explicit Worklist(PoolManager& pools, std::size_t limit = SIZE_MAX);
  ~Worklist();
  Worklist(const Worklist&) = delete;
  Worklist& operator=(const Worklist&) = delete;

  [[nodiscard, gnu::always_inline]] bool Push(Accessor& object) {
    if (top_ == end_ && !Grow()) [[unlikely]]
      return false;
    *top_++ = &object;
    return true;
  }

  [[nodiscard]] std::size_t Size() const {
    return held_below_ + static_cast<std::size_t>(top_ - begin_);
  }

  // For pushing many with no test of each: write from Top() on, within Room(), and then SetTop.
  [[nodiscard]] std::size_t Room() const { return static_cast<std::size_t>(end_ - top_); }
  [[nodiscard]] Accessor** Top() const { return top_; }
  void SetTop(Accessor** top) { top_ = top; }

  [[gnu::always_inline]] Accessor* Pop() {
    if (top_ == begin_ && !Shrink()) [[unlikely]]
      return nullptr;
    return *--top_;
  }

  // Starts to load an object that Pop will give soon.
  void PrefetchBelowTop() const {
    constexpr std::ptrdiff_t kAhead = 8;
    if (top_ - begin_ >= kAhead) __builtin_prefetch(top_[-kAhead], 1);
  }
  void ForEach(Callback<Accessor&> visit) const;
  bool ReleaseSpare();

 private:
  static constexpr std::size_t kFirstCapacity = 128;
  static constexpr std::size_t kSegmentCapacity = kChunkSize / sizeof(void*) - 1;

  struct Segment {
    Segment* below;
    Accessor* objects[kSegmentCapacity];
  };

  [[gnu::noinline]] bool Grow();
  [[gnu::noinline]] bool Shrink();
  void Enter(Segment* segment);

  PoolManager& pools_;
  const std::size_t limit_;
  std::size_t held_below_ = 0;
  Segment* segment_ = nullptr;  // Null while in `first_`.
  Segment* spares_ = nullptr;   // Linked by `below`.
  Accessor** begin_ = nullptr;
  Accessor** top_ = nullptr;
  Accessor** end_ = nullptr;
  Accessor* first_[kFirstCapacity];
};

}  // namespace Memory::Internal
