#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "heap/Arena.h"

namespace Memory::Internal {

// One bit a granule. One thread writes at a time, but others may test, so single words are atomic.
template <BitTable kTable>
struct Bitmap {
  static std::uint64_t& WordOf(Address address) { return Arena::BitsOf(kTable, address); }
  // Keeps the table's address in a register through a loop that writes to memory.
  struct View {
    [[nodiscard]] std::uint64_t& WordOf(Address address) const {
      return *reinterpret_cast<std::uint64_t*>(origin + address / Arena::kBytesPerBitWord * 8);
    }
    Address origin = Arena::OriginOf(kTable);
  };

  static std::uint64_t BitOf(Address block) { return std::uint64_t{1} << (block / kGranule % 64); }

  static bool Test(Address block) {
    return (__atomic_load_n(&WordOf(block), __ATOMIC_ACQUIRE) & BitOf(block)) != 0;
  }
  static void Set(Address block) { Write(WordOf(block), WordOf(block) | BitOf(block)); }
  // Where several threads may write at once.
  static void SetShared(Address block) {
    if (!Test(block)) __atomic_fetch_or(&WordOf(block), BitOf(block), __ATOMIC_RELAXED);
  }
  static void Clear(Address block) { Write(WordOf(block), WordOf(block) & ~BitOf(block)); }

  // The words that cover [begin, end).
  static std::span<std::uint64_t> Words(Address begin, Address end) {
    return {&WordOf(begin), &WordOf(end - 1) + 1};
  }
  // Only words that are set are written, so that untouched pages of the table stay unmapped.
  static void ClearWords(Address begin, Address end) {
    for (std::uint64_t& word : Words(begin, end)) {
      if (word != 0) word = 0;
    }
  }

  // The first set bit in [from, end), or `end`.
  static Address Next(Address from, Address end) {
    for (; from < end; from = Detail::RoundUp(from + 1, Arena::kBytesPerBitWord)) {
      const std::uint64_t rest = WordOf(from) >> (from / kGranule % 64);
      if (rest != 0) return std::min(end, from + std::countr_zero(rest) * kGranule);
    }
    return end;
  }

  // The last set bit from the start of a small pool up to `address`, or zero.
  static Address Previous(const Pool& pool, Address address) {
    std::uint64_t word = WordOf(address) & (BitOf(address) | (BitOf(address) - 1));
    Address first = address & ~(Arena::kBytesPerBitWord - 1);
    while (word == 0 && first != pool.begin) word = WordOf(first -= Arena::kBytesPerBitWord);
    return word != 0 ? first + (std::bit_width(word) - 1) * kGranule : 0;
  }

  // These two take only the bits that stand for blocks.
  static std::size_t Count(const Pool& pool) {
    if (pool.kind == PoolKind::kLarge) return Test(pool.begin) ? 1 : 0;
    std::size_t count = 0;
    for (const std::uint64_t word : Words(pool.begin, pool.end)) count += CountBits(word);
    return count;
  }

  // In address order.
  template <class Visit>
  [[gnu::always_inline]] static void ForEach(const Pool& pool, const Visit& visit) {
    if (pool.kind == PoolKind::kLarge) {
      if (Test(pool.begin)) visit(Accessor::At(pool.begin));
      return;
    }
    Address first = pool.begin;
    for (std::uint64_t word : Words(pool.begin, pool.end)) {
      for (; word != 0; word &= word - 1) {
        visit(Accessor::At(first + std::countr_zero(word) * kGranule));
      }
      first += Arena::kBytesPerBitWord;
    }
  }

 private:
  static void Write(std::uint64_t& word, std::uint64_t value) {
    __atomic_store_n(&word, value, __ATOMIC_RELEASE);
  }
};

// Set at the header of each block that this cycle has reached. All are clear between cycles.
using Marks = Bitmap<BitTable::kMarks>;

// Set at the header of each old block: one that a sweep has kept. A young cycle never frees it.
using Tenure = Bitmap<BitTable::kTenure>;

// Set at the header of each object in a Backlog.
using Deferred = Bitmap<BitTable::kDeferred>;

// Set at the header of each young block to which a pointer has been stored outside the heap and the
// stack. That slot may be freed unseen, so its target is remembered in its place.
using Remembered = Bitmap<BitTable::kRemembered>;

// Set at the header of each object that must not move in this cycle, and of each stub that must
// outlast a force-update. A sweep clears them.
using Pinned = Bitmap<BitTable::kPinned>;

inline void Remember(const Accessor& block) {
  if (Remembered::Test(block.Begin())) return;
  Remembered::SetShared(block.Begin());
  Arena::ChunkOf(block.Begin()).has_remembered.store(true, std::memory_order_relaxed);
}

inline void Pin(const Accessor& block) {
  Pinned::Set(block.Begin());
  Arena::ChunkOf(block.Begin()).has_pins = true;
}

}  // namespace Memory::Internal
