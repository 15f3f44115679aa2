#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "heap/Pool.h"

namespace Memory::Internal {

// The block index has an entry for each stretch of this size.
inline constexpr std::size_t kIndexStride = 256;
static_assert(kIndexStride < Detail::kLargestNearBlock - kGranule);

// Each has one bit for each granule. For the cards, that is a byte for each card.
enum class BitTable : std::uint8_t { kMarks, kTenure, kDeferred, kRemembered, kPinned, kCards };
static_assert(Detail::kCardSize == 8 * kGranule);

// One address range for every heap in the process, with tables beside it, so that going from an
// address to its pool, bits or card is arithmetic.
class Arena {
 public:
  // The lowest run of free chunks, so that the same requests give the same addresses. Null when
  // the OS refuses. The memory may hold anything, and may be poisoned.
  static Pool* Acquire(std::size_t chunks, const PoolManager* owner);
  // The chunks' bits must be clear.
  static void Release(Pool& first, std::size_t chunks, bool discard_pages);
  static std::size_t ChunksInUse();

  // Reserves the range, if the OS will give it, and tells the write barrier where it is.
  static void Describe(Detail::ThreadState& thread);

  // All that has ever held a pool.
  static AddressRange Used() {
    const std::size_t used = layout.used_bytes.load(std::memory_order_acquire);
    return used != 0 ? AddressRange{layout.base, layout.base + used} : AddressRange{};
  }
  static bool Contains(Address address) {
    const std::size_t used = layout.used_bytes.load(std::memory_order_acquire);
    return used != 0 && address - layout.base < used;
  }

  // These take an address that the arena contains.
  static Pool& ChunkOf(Address address) {
    return layout.pools[(address - layout.base) >> kChunkShift];
  }
  static Pool& PoolOf(Address address) {
    Pool& chunk = ChunkOf(address);
    return chunk.kind == PoolKind::kLargeTail ? *chunk.head : chunk;
  }
  // The offset in a small pool of the block that covers the start of this address's stretch.
  static std::atomic<std::uint16_t>& IndexEntryOf(Address address) {
    return layout.block_index[(address - layout.base) / kIndexStride];
  }
  static std::uint8_t& CardOf(Address address) {
    auto* cards = reinterpret_cast<std::uint8_t*>(layout.bits[static_cast<int>(BitTable::kCards)]);
    return cards[(address - layout.base) / Detail::kCardSize];
  }
  static std::uint8_t& CardSummaryOf(Address address) {
    return layout.card_summaries[(address - layout.base) >> kChunkShift];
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
    std::uint64_t* bits[6] = {};
    std::atomic<std::uint16_t>* block_index = nullptr;
    std::uint8_t* card_summaries = nullptr;
    std::uint64_t* taken = nullptr;  // One bit a chunk.
    std::size_t chunk_count = 0;
    std::atomic<std::size_t> used_bytes = 0;          // Committed, tables included.
    alignas(kCacheLine) std::size_t lowest_free = 0;  // No chunk below this is free.
    std::size_t chunks_in_use = 0;
  };

  static bool ReserveRange();
  static bool Extend(std::size_t chunks);
  static std::size_t FindChunk(std::size_t from, std::size_t limit, bool taken);

  static Layout layout;
};

}  // namespace Memory::Internal
