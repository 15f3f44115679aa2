#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "heap/Pool.h"

namespace Memory::Internal {

inline constexpr std::size_t kCardSize = 256;

// One address range for every heap in the process, with tables beside it, so that going from an
// address to its pool, mark bit or card is arithmetic.
class Arena {
 public:
  // The lowest run of free slots, so that the same requests give the same addresses. Null when
  // the OS refuses. The memory may hold anything, and may be poisoned.
  static Pool* Acquire(std::size_t slots, const PoolManager* owner);
  // The slots' mark bits must be clear.
  static void Release(Pool& first, std::size_t slots, bool discard_pages);

  static bool Contains(Address address) {
    const std::size_t used = layout.used_bytes.load(std::memory_order_acquire);
    return used != 0 && address - layout.base < used;
  }

  // These take an address that the arena contains.
  static Pool& SlotOf(Address address) {
    return layout.pools[(address - layout.base) >> kSlotShift];
  }
  static Pool& PoolOf(Address address) {
    Pool& slot = SlotOf(address);
    return slot.kind == PoolKind::kLargeTail ? *slot.head : slot;
  }
  static std::uint16_t& CardOf(Address address) {
    return layout.cards[(address - layout.base) / kCardSize];
  }
  static std::uint64_t& MarkWordOf(Address address) {
    return layout.marks[(address - layout.base) / kBytesPerMarkWord];
  }

  static constexpr std::size_t kBytesPerMarkWord = 64 * kGranule;

 private:
  struct Layout {
    Address base = 0;
    Pool* pools = nullptr;
    std::uint64_t* marks = nullptr;
    std::uint16_t* cards = nullptr;
    std::uint64_t* taken = nullptr;  // One bit a slot.
    std::size_t slot_count = 0;
    std::size_t lowest_free = 0;              // No slot below this is free.
    std::atomic<std::size_t> used_bytes = 0;  // Committed, tables included.
  };

  static bool ReserveRange();
  static bool Extend(std::size_t slots);
  static std::size_t FindSlot(std::size_t from, std::size_t limit, bool taken);

  static Layout layout;
};

// One bit a granule, set at the header of each block that this cycle keeps. All are clear between
// cycles.
struct Marks {
  static std::uint64_t BitOf(Address block) { return std::uint64_t{1} << (block / kGranule % 64); }
  static bool Test(Address block) { return (Arena::MarkWordOf(block) & BitOf(block)) != 0; }
  static void Set(Address block) { Arena::MarkWordOf(block) |= BitOf(block); }
  static void Clear(Address block) { Arena::MarkWordOf(block) &= ~BitOf(block); }

  // The words that cover [begin, end).
  static std::span<std::uint64_t> Words(Address begin, Address end) {
    return {&Arena::MarkWordOf(begin), &Arena::MarkWordOf(end - 1) + 1};
  }

  static std::size_t Count(const Pool& pool) {
    if (pool.kind == PoolKind::kLarge) return Test(pool.begin) ? 1 : 0;
    std::size_t count = 0;
    for (const std::uint64_t word : Words(pool.begin, pool.end)) {
      if (word != 0) count += std::popcount(word);
    }
    return count;
  }

  // In address order.
  template <class Visit>
  static void ForEach(const Pool& pool, const Visit& visit) {
    if (pool.kind == PoolKind::kLarge) {
      if (Test(pool.begin)) visit(Accessor::At(pool.begin));
      return;
    }
    Address first = pool.begin;
    for (std::uint64_t word : Words(pool.begin, pool.end)) {
      for (; word != 0; word &= word - 1) {
        visit(Accessor::At(first + std::countr_zero(word) * kGranule));
      }
      first += Arena::kBytesPerMarkWord;
    }
  }
};

}  // namespace Memory::Internal
