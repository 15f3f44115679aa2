#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "heap/Accessor.h"
#include "heap/Lists.h"

namespace Memory::Internal {

class PoolManager;

// The arena is cut into slots. A pool takes one; a large object takes as many as it needs.
inline constexpr int kSlotShift = 16;
inline constexpr std::size_t kSlotSize = std::size_t{1} << kSlotShift;
static_assert(kSlotSize / 4 <= Accessor::kMaxMarkerSize && kSlotSize / 4 < Detail::kFarOffset);

enum class PoolKind : std::uint8_t {
  kUnused,
  kEmpty,  // Held by a heap, with no blocks.
  kSmall,
  kLarge,
  kLargeTail,  // A further slot of the large pool `head`.
  kCells,
};

// What a pool, or a whole heap, holds.
struct Census {
  std::size_t objects = 0;
  std::size_t bytes = 0;  // Of the objects.
  std::size_t markers = 0;
  std::size_t failed = 0;

  // Blocks that are no longer objects, but that a pointer may still name.
  [[nodiscard]] std::size_t Relics() const { return markers + failed; }
  [[nodiscard]] std::size_t Blocks() const { return objects + Relics(); }

  void Count(const Accessor& block, std::size_t size) {
    if (block.IsObject()) {
      ++objects;
      bytes += size;
    } else if (block.IsMarker()) {
      ++markers;
    } else if (block.IsFailed()) {
      ++failed;
    }
  }
  void operator+=(const Census& other) {
    objects += other.objects;
    bytes += other.bytes;
    markers += other.markers;
    failed += other.failed;
  }
  void operator-=(const Census& other) {
    objects -= other.objects;
    bytes -= other.bytes;
    markers -= other.markers;
    failed -= other.failed;
  }
  bool operator==(const Census&) const = default;
};

// Describes one slot, from outside it. A small pool is a run of blocks from `begin` to `end`.
struct alignas(64) Pool {
  std::atomic<const PoolManager*> owner;  // Any thread's stack scan may read this.
  Census census;
  PoolKind kind;
  Space space;
  bool backlogged;        // In the queue of marking's backlog.
  bool gaps_unused;       // It was sparse and left unmoved, and nothing has been put in it since.
  std::uint32_t indexed;  // The card table is right below this offset.
  std::uint64_t epoch;    // The last in which it was allocated from.
  std::size_t slice_length;  // Elements in each slice of a large array that is traced; else zero.
  Address begin;             // The first block.
  Address end;
  const Detail::Region* user;  // The region that is filling it, which alone touches the next three.
  std::uint32_t first_gap;     // Offset of the first gap to allocate from.
  std::uint32_t largest_gap;   // An upper bound. Zero when there is no gap to allocate from.
  std::uint32_t uncounted_bytes;
  std::uint32_t occupied;  // Bytes that its objects would need elsewhere, as last swept.
  Links<Pool> links;
  Pool* next_queued;
  Pool* next_young;
  Pool* next_backlogged;
  Pool* head;

  // For a large array.
  std::size_t next_slice;  // To be scanned, while it is queued.
  bool queued;
  std::atomic<bool> exposed;             // A raw pointer to all the elements may be in use.
  std::atomic<std::uint64_t> opened_in;  // The last epoch in which a slice was opened.
  std::size_t opened_slices;             // In that epoch.

  [[nodiscard]] Address Slot() const { return begin & ~(kSlotSize - 1); }
  [[nodiscard]] bool HoldsBlocks() const {
    return kind == PoolKind::kSmall || kind == PoolKind::kLarge;
  }

  // `visit` may rewrite the block's header but not its size.
  template <class Visit>
  void ForEachBlock(const Visit& visit) const {
    for (Address at = begin; at < end;) {
      Accessor& block = Accessor::At(at);
      at = block.End();
      visit(block);
    }
  }
};

using PoolList = List<Pool, &Pool::links>;

}  // namespace Memory::Internal
