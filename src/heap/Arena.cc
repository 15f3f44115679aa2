#include "heap/Arena.h"

#include <algorithm>
#include <bit>
#include <mutex>

namespace Memory::Internal {
namespace {

// A terabyte of addresses, or the largest half, quarter... that the OS will give.
constexpr std::size_t kMostSlots = std::size_t{1} << 24;
constexpr std::size_t kSlotsPerExtension = 64;

constexpr std::size_t kBitBytesPerSlot = kSlotSize / kGranule / 8;
constexpr std::size_t kCardBytesPerSlot = kSlotSize / kCardSize * sizeof(std::uint16_t);
constexpr std::size_t kSlotsPerBitPage = kPageSize / kBitBytesPerSlot;

constinit std::mutex arena_mutex;

template <class T>
bool CommitTable(T* table, std::size_t from_byte, std::size_t to_byte) {
  return Commit(reinterpret_cast<Address>(table) + from_byte, to_byte - from_byte);
}

}  // namespace

constinit Arena::Layout Arena::layout;

bool Arena::ReserveRange() {
  for (std::size_t slots = kMostSlots; slots >= kSlotsPerExtension; slots /= 2) {
    const std::size_t table_bytes =
        std::size(layout.bits) * kBitBytesPerSlot + kCardBytesPerSlot + sizeof(Pool) + 2;
    const Address range = Reserve(slots * (kSlotSize + table_bytes) + 2 * kSlotSize);
    if (range == 0) continue;
    // Where addresses are limited, leave some for the rest of the program.
    if (slots != kMostSlots && slots != kSlotsPerExtension) {
      const Address spare = Reserve(slots * kSlotSize / 2);
      if (spare == 0) {
        Unreserve(range, slots * (kSlotSize + table_bytes) + 2 * kSlotSize);
        continue;
      }
      Unreserve(spare, slots * kSlotSize / 2);
    }
    layout.slot_count = slots;
    layout.base = Detail::RoundUp(range, kSlotSize);
    Address next = layout.base + slots * kSlotSize;
    const auto carve = [&]<class T>(T*& table, std::size_t bytes_per_slot) {
      table = reinterpret_cast<T*>(std::exchange(next, next + slots * bytes_per_slot));
    };
    for (std::uint64_t*& table : layout.bits) {
      carve(table, kBitBytesPerSlot);
      // A block's words in tables that are a large power of two apart evict each other from the
      // cache.
      next += kPageSize;
    }
    carve(layout.cards, kCardBytesPerSlot);
    carve(layout.pools, sizeof(Pool));
    carve(layout.epoch_hints, 1);
    carve(layout.taken, 1);
    RegisterWithLeakChecker(layout.base, slots * kSlotSize);
    return true;
  }
  return false;
}

bool Arena::Extend(std::size_t slots) {
  const std::size_t from = layout.used_bytes.load(std::memory_order_relaxed) / kSlotSize;
  if (slots <= from) return true;
  const std::size_t to = Detail::RoundUp(slots, kSlotsPerExtension);
  const auto commit_bits = [&](std::uint64_t* table) {
    return CommitTable(table, from * kBitBytesPerSlot, to * kBitBytesPerSlot);
  };
  if (to > layout.slot_count || !Commit(layout.base + from * kSlotSize, (to - from) * kSlotSize) ||
      !std::ranges::all_of(layout.bits, commit_bits) ||
      !CommitTable(layout.cards, from * kCardBytesPerSlot, to * kCardBytesPerSlot) ||
      !CommitTable(layout.pools, from * sizeof(Pool), to * sizeof(Pool)) ||
      !CommitTable(layout.epoch_hints, from, to) || !CommitTable(layout.taken, from / 8, to / 8)) {
    return false;
  }
  layout.used_bytes.store(to * kSlotSize, std::memory_order_release);
  return true;
}

// The first slot in [from, limit) that is taken, or free; else `limit`.
std::size_t Arena::FindSlot(std::size_t from, std::size_t limit, bool taken) {
  for (; from < limit; from = from / 64 * 64 + 64) {
    const std::uint64_t word = layout.taken[from / 64];
    const std::uint64_t matches = (taken ? word : ~word) >> (from % 64);
    if (matches != 0) return std::min(limit, from + std::countr_zero(matches));
  }
  return limit;
}

Pool* Arena::Acquire(std::size_t slots, const PoolManager* owner) {
  const std::lock_guard lock(arena_mutex);
  if (layout.base == 0 && !ReserveRange()) return nullptr;
  if (slots > layout.slot_count) return nullptr;

  const std::size_t used = layout.used_bytes.load(std::memory_order_relaxed) / kSlotSize;
  std::size_t first = layout.lowest_free = FindSlot(layout.lowest_free, used, false);
  for (;;) {
    const std::size_t limit = std::min(used, first + slots);
    const std::size_t obstacle = FindSlot(first, limit, true);
    if (obstacle == limit) break;
    first = FindSlot(obstacle, used, false);
  }
  if (!Extend(first + slots)) return nullptr;

  layout.slots_in_use += slots;
  Pool& head = layout.pools[first];
  for (std::size_t slot = first; slot < first + slots; ++slot) {
    layout.taken[slot / 64] |= std::uint64_t{1} << (slot % 64);
    Pool& pool = layout.pools[slot];
    pool.kind = slot == first ? PoolKind::kEmpty : PoolKind::kLargeTail;
    pool.head = &head;
    pool.begin = pool.end = layout.base + slot * kSlotSize;
    pool.owner.store(owner, std::memory_order_relaxed);
  }
  return &head;
}

void Arena::Release(Pool& first_pool, std::size_t slots, bool discard_pages) {
  const auto first = static_cast<std::size_t>(&first_pool - layout.pools);
  if (discard_pages) Discard(layout.base + first * kSlotSize, slots * kSlotSize);

  const std::lock_guard lock(arena_mutex);
  for (std::size_t slot = first; slot < first + slots; ++slot) {
    layout.taken[slot / 64] &= ~(std::uint64_t{1} << (slot % 64));
    layout.pools[slot].kind = PoolKind::kUnused;
    layout.pools[slot].owner.store(nullptr, std::memory_order_relaxed);
  }
  layout.lowest_free = std::min(layout.lowest_free, first);
  layout.slots_in_use -= slots;
  if (!discard_pages) return;

  // A page of bits goes back with the last of the slots that share it.
  std::size_t low = first / kSlotsPerBitPage * kSlotsPerBitPage;
  std::size_t high = Detail::RoundUp(first + slots, kSlotsPerBitPage);
  if (FindSlot(low, first, true) != first) low += kSlotsPerBitPage;
  if (FindSlot(first + slots, high, true) != high) high -= kSlotsPerBitPage;
  if (low >= high) return;
  for (const std::uint64_t* table : layout.bits) {
    Discard(reinterpret_cast<Address>(table) + low * kBitBytesPerSlot,
            (high - low) * kBitBytesPerSlot);
  }
}

std::size_t Arena::SlotsInUse() {
  const std::lock_guard lock(arena_mutex);
  return layout.slots_in_use;
}

}  // namespace Memory::Internal
