#include "heap/Cards.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

namespace Memory::Internal::Cards {
namespace {

using Detail::kCardSize;

constexpr std::size_t kCardsPerWord = sizeof(std::uint64_t);

std::uint64_t InEachByte(std::uint8_t bits) { return bits * (~std::uint64_t{0} / 0xFF); }

std::span<std::uint64_t> WordsOf(Address chunk) {
  return {&Arena::BitsOf(BitTable::kCards, chunk), kChunkSize / kCardSize / kCardsPerWord};
}

void ClearSummary(Address chunk, std::uint8_t bits) {
  std::uint8_t& summary = Arena::CardSummaryOf(chunk);
  __atomic_store_n(&summary, Read(summary) & ~bits, __ATOMIC_RELAXED);
}

}  // namespace

void DirtyAll(const Pool& pool, std::uint8_t bit) {
  Dirty(pool.begin, bit);
  std::memset(&Arena::CardOf(pool.begin), bit, (pool.end - pool.begin - 1) / kCardSize + 1);
}

void Carry(Address from, Address to, std::size_t size, std::uint8_t bit) {
  if ((Read(Arena::CardSummaryOf(from)) & bit) == 0) return;
  bool dirty = false;
  for (Address card = from & ~(kCardSize - 1); card < from + size; card += kCardSize) {
    dirty |= IsDirty(card, bit);
  }
  if (!dirty) return;
  for (Address card = to & ~(kCardSize - 1); card < to + size; card += kCardSize) Dirty(card, bit);
}

void ClearChunk(Address chunk, std::uint8_t bits) {
  if ((Read(Arena::CardSummaryOf(chunk)) & bits) == 0) return;
  ClearSummary(chunk, bits);
  for (std::uint64_t& word : WordsOf(chunk)) word &= ~InEachByte(bits);
}

void Clear(const Pool& pool, std::uint8_t bits) {
  for (Address chunk = pool.Chunk(); chunk < pool.end; chunk += kChunkSize) ClearChunk(chunk, bits);
}

Address NextDirtyChunk(Address from, const PoolManager& owner, std::uint8_t bit) {
  const AddressRange used = Arena::Used();
  for (Address chunk = std::max(from, used.low); chunk < used.high; chunk += kChunkSize) {
    if ((Read(Arena::CardSummaryOf(chunk)) & bit) != 0 &&
        Arena::ChunkOf(chunk).owner.load(std::memory_order_relaxed) == &owner) {
      return chunk;
    }
  }
  return 0;
}

void Clean(Address chunk, std::uint8_t bit, Callback<Address, Address> visit) {
  ClearSummary(chunk, bit);
  const std::uint64_t mask = InEachByte(bit);
  AddressRange run;
  Address first = chunk;
  for (std::uint64_t& word : WordsOf(chunk)) {
    std::uint64_t dirty = word & mask;
    if (dirty != 0) word ^= dirty;
    for (; dirty != 0; dirty &= dirty - 1) {
      const Address card = first + std::countr_zero(dirty) / 8 * kCardSize;
      if (card != run.high) {
        if (run.high != 0) visit(run.low, run.high);
        run.low = card;
      }
      run.high = card + kCardSize;
    }
    first += kCardsPerWord * kCardSize;
  }
  if (run.high != 0) visit(run.low, run.high);
}

}  // namespace Memory::Internal::Cards
