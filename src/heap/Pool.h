#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "heap/Accessor.h"
#include "heap/Lists.h"

namespace Memory::Internal {

class PoolManager;

// The arena is cut into chunks. A pool takes one; a large object takes as many as it needs.
inline constexpr int kChunkShift = 16;
inline constexpr std::size_t kChunkSize = std::size_t{1} << kChunkShift;
static_assert(kChunkSize / 4 <= Accessor::kMaxStubSize);

enum class PoolKind : std::uint8_t {
  kUnused,
  kEmpty,  // Held by a heap, with no blocks.
  kSmall,
  kLarge,
  kLargeTail,  // A further chunk of the large pool `head`.
  kCells,
  kTrap,  // Emptied by moving, and unreadable; see OldPlaces.h.
};

// What a pool, or a whole heap, holds.
struct Census {
  std::size_t objects = 0;
  std::size_t bytes = 0;  // Of the objects.
  std::size_t stubs = 0;
  std::size_t failed = 0;

  // Blocks that are no longer objects, but that a pointer may still name.
  [[nodiscard]] std::size_t StubsAndFailed() const { return stubs + failed; }
  [[nodiscard]] std::size_t Blocks() const { return objects + StubsAndFailed(); }

  void Count(const Accessor& block, std::size_t size) {
    if (block.IsObject()) {
      ++objects;
      bytes += size;
    } else if (block.IsStub()) {
      ++stubs;
    } else if (block.IsFailed()) {
      ++failed;
    }
  }
  void operator+=(const Census& other) {
    objects += other.objects;
    bytes += other.bytes;
    stubs += other.stubs;
    failed += other.failed;
  }
  void operator-=(const Census& other) {
    objects -= other.objects;
    bytes -= other.bytes;
    stubs -= other.stubs;
    failed -= other.failed;
  }
  bool operator==(const Census&) const = default;
};

// Describes one chunk, from outside it. A small pool is a run of blocks from `begin` to `end`.
struct alignas(64) Pool {
  std::atomic<const PoolManager*> owner;  // Any thread's stack scan may read this.
  Census census;
  PoolKind kind;
  Space space;
  bool backlogged;   // In the queue of marking's backlog.
  bool gaps_unused;  // It was sparse and left unmoved, and nothing has been put in it since.
  bool is_source;    // This cycle is moving the storage out of it.
  bool has_pins;     // These two say that a bitmap may have bits to clear.
  std::atomic<bool> has_remembered;
  std::uint16_t moved_type;          // Of the last object to move out, in the checked build.
  std::uint32_t indexed;             // The block index is right below this offset.
  std::atomic<std::uint64_t> epoch;  // The last in which it was allocated from.
  std::uint64_t swept_in;
  Address begin;  // The first block.
  Address end;
  const Detail::Region* user;  // The region that is filling it, which alone touches the next three.
  std::uint32_t first_gap;     // Offset of the first gap to allocate from.
  std::uint32_t largest_gap;   // An upper bound. Zero when there is no gap to allocate from.
  std::uint32_t uncounted_bytes;
  std::uint32_t occupied;  // Bytes that its objects would need elsewhere, as last swept.
  Links<Pool> links;
  Links<Pool> holder_links;
  Pool* next_queued;
  Pool* next_young;
  Pool* next_backlogged;
  Pool* head;

  [[nodiscard]] Address Chunk() const { return begin & ~(kChunkSize - 1); }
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
using HolderPoolList = List<Pool, &Pool::holder_links>;

}  // namespace Memory::Internal
