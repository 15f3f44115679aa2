#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "heap/Pool.h"

namespace Memory::Internal {

inline constexpr std::size_t kCardSize = 256;

enum class BitTable : std::uint8_t { kMarks, kTenure, kDeferred };

// One address range for every heap in the process, with tables beside it, so that going from an
// address to its pool, bits or card is arithmetic.
class Arena {
 public:
  // The lowest run of free slots, so that the same requests give the same addresses. Null when
  // the OS refuses. The memory may hold anything, and may be poisoned.
  static Pool* Acquire(std::size_t slots, const PoolManager* owner);
  // The slots' bits must be clear.
  static void Release(Pool& first, std::size_t slots, bool discard_pages);
  static std::size_t SlotsInUse();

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
  // The low byte of Pool::epoch, in a table small enough to stay in the cache.
  static std::uint8_t& EpochHintOf(Address address) {
    return layout.epoch_hints[(address - layout.base) >> kSlotShift];
  }
  static std::uint16_t& CardOf(Address address) {
    return layout.cards[(address - layout.base) / kCardSize];
  }
  static std::uint64_t& BitsOf(BitTable table, Address address) {
    return layout.bits[static_cast<int>(table)][(address - layout.base) / kBytesPerBitWord];
  }

  // Where the word for address zero would be.
  static Address OriginOf(BitTable table) {
    return reinterpret_cast<Address>(layout.bits[static_cast<int>(table)]) -
           layout.base / kBytesPerBitWord * sizeof(std::uint64_t);
  }

  static constexpr std::size_t kBytesPerBitWord = 64 * kGranule;

 private:
  struct Layout {
    Address base = 0;
    Pool* pools = nullptr;
    std::uint64_t* bits[3] = {};
    std::uint16_t* cards = nullptr;
    std::uint8_t* epoch_hints = nullptr;
    std::uint64_t* taken = nullptr;  // One bit a slot.
    std::size_t slot_count = 0;
    std::atomic<std::size_t> used_bytes = 0;          // Committed, tables included.
    alignas(kCacheLine) std::size_t lowest_free = 0;  // No slot below this is free.
    std::size_t slots_in_use = 0;
  };

  static bool ReserveRange();
  static bool Extend(std::size_t slots);
  static std::size_t FindSlot(std::size_t from, std::size_t limit, bool taken);

  static Layout layout;
};

}  // namespace Memory::Internal
