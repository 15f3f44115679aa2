#pragma once

#include <cstddef>

#include "heap/Accessor.h"
#include "heap/Scratch.h"

namespace Memory::Internal {

// A stack of marked objects to scan. It grows and shrinks by segments, so no push or pop is slow,
// and it may refuse a push: marking then finds the object again by its mark bit.
class Worklist {
 public:
  Worklist(FaultInjector& faults, std::size_t limit);
  ~Worklist();
  Worklist(const Worklist&) = delete;
  Worklist& operator=(const Worklist&) = delete;

  [[nodiscard]] bool Push(Accessor& object) {
    if (top_ == end_ && !Grow()) [[unlikely]]
      return false;
    *top_++ = &object;
    return true;
  }

  Accessor* Pop() {
    if (top_ == begin_ && !Shrink()) [[unlikely]]
      return nullptr;
    return *--top_;
  }

 private:
  static constexpr std::size_t kFirstCapacity = 64;
  static constexpr std::size_t kSegmentCapacity = 2047;

  struct Segment {
    Segment* below;
    Accessor* objects[kSegmentCapacity];
  };

  bool Grow();
  bool Shrink();
  void Enter(Segment* segment);

  FaultInjector& faults_;
  const std::size_t limit_;
  std::size_t held_below_ = 0;
  Segment* segment_ = nullptr;  // Null while in `first_`.
  Segment* spare_ = nullptr;
  Accessor** begin_ = nullptr;
  Accessor** top_ = nullptr;
  Accessor** end_ = nullptr;
  Accessor* first_[kFirstCapacity];
};

}  // namespace Memory::Internal
