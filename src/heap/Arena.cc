#include "heap/Arena.h"

#include <algorithm>
#include <bit>
#include <mutex>

namespace Memory::Internal {
namespace {

// A terabyte of addresses, or the largest half, quarter... that the OS will give.
constexpr std::size_t kMostChunks = std::size_t{1} << 24;
constexpr std::size_t kChunksPerExtension = 64;

constexpr std::size_t kBitBytesPerChunk = kChunkSize / kGranule / 8;
constexpr std::size_t kIndexBytesPerChunk = kChunkSize / kIndexStride * sizeof(std::uint16_t);
constexpr std::size_t kChunksPerBitPage = kPageSize / kBitBytesPerChunk;

constinit std::mutex arena_mutex;

template <class T>
bool CommitTable(T* table, std::size_t from_byte, std::size_t to_byte) {
  return Commit(reinterpret_cast<Address>(table) + from_byte, to_byte - from_byte);
}

}  // namespace

constinit Arena::Layout Arena::layout;

bool Arena::ReserveRange() {
  for (std::size_t chunks = kMostChunks; chunks >= kChunksPerExtension; chunks /= 2) {
    const std::size_t table_bytes =
        std::size(layout.bits) * kBitBytesPerChunk + kIndexBytesPerChunk + sizeof(Pool) + 2;
    const Address range = Reserve(chunks * (kChunkSize + table_bytes) + 2 * kChunkSize);
    if (range == 0) continue;
    // Where addresses are limited, leave some for the rest of the program.
    if (chunks != kMostChunks && chunks != kChunksPerExtension) {
      const Address spare = Reserve(chunks * kChunkSize / 2);
      if (spare == 0) {
        Unreserve(range, chunks * (kChunkSize + table_bytes) + 2 * kChunkSize);
        continue;
      }
      Unreserve(spare, chunks * kChunkSize / 2);
    }
    layout.chunk_count = chunks;
    layout.base = Detail::RoundUp(range + 1, kChunkSize);
    Address next = layout.base + chunks * kChunkSize;
    const auto carve = [&]<class T>(T*& table, std::size_t bytes_per_chunk) {
      table = reinterpret_cast<T*>(std::exchange(next, next + chunks * bytes_per_chunk));
    };
    for (std::uint64_t*& table : layout.bits) {
      carve(table, kBitBytesPerChunk);
      // A block's words in tables that are a large power of two apart evict each other from the
      // cache.
      next += kPageSize;
    }
    carve(layout.block_index, kIndexBytesPerChunk);
    carve(layout.pools, sizeof(Pool));
    carve(layout.card_summaries, 1);
    carve(layout.taken, 1);
    RegisterWithLeakChecker(layout.base, chunks * kChunkSize);
    return true;
  }
  return false;
}

void Arena::Describe(Detail::ThreadState& thread) {
  const std::lock_guard lock(arena_mutex);
  if (layout.base == 0 && !ReserveRange()) return;
  // A card early, where nothing is mapped. A stack scan would take the true start for a pointer to
  // the first block, since a thread's stack can end in its thread-locals.
  thread.arena_base = layout.base - Detail::kCardSize;
  thread.arena_size = layout.chunk_count * kChunkSize + Detail::kCardSize;
  thread.cards = &CardOf(layout.base) - 1;
}

bool Arena::Extend(std::size_t chunks) {
  const std::size_t from = layout.used_bytes.load(std::memory_order_relaxed) / kChunkSize;
  if (chunks <= from) return true;
  const std::size_t to = Detail::RoundUp(chunks, kChunksPerExtension);
  const auto commit_bits = [&](std::uint64_t* table) {
    return CommitTable(table, from * kBitBytesPerChunk, to * kBitBytesPerChunk);
  };
  if (to > layout.chunk_count ||
      !Commit(layout.base + from * kChunkSize, (to - from) * kChunkSize) ||
      !std::ranges::all_of(layout.bits, commit_bits) ||
      !CommitTable(layout.block_index, from * kIndexBytesPerChunk, to * kIndexBytesPerChunk) ||
      !CommitTable(layout.pools, from * sizeof(Pool), to * sizeof(Pool)) ||
      !CommitTable(layout.card_summaries, from, to) ||
      !CommitTable(layout.taken, from / 8, to / 8)) {
    return false;
  }
  layout.used_bytes.store(to * kChunkSize, std::memory_order_release);
  return true;
}

// The first chunk in [from, limit) that is taken, or free; else `limit`.
std::size_t Arena::FindChunk(std::size_t from, std::size_t limit, bool taken) {
  for (; from < limit; from = from / 64 * 64 + 64) {
    const std::uint64_t word = layout.taken[from / 64];
    const std::uint64_t matches = (taken ? word : ~word) >> (from % 64);
    if (matches != 0) return std::min(limit, from + std::countr_zero(matches));
  }
  return limit;
}

Pool* Arena::Acquire(std::size_t chunks, const PoolManager* owner) {
  const std::lock_guard lock(arena_mutex);
  if (layout.base == 0 && !ReserveRange()) return nullptr;
  if (chunks > layout.chunk_count) return nullptr;

  const std::size_t used = layout.used_bytes.load(std::memory_order_relaxed) / kChunkSize;
  std::size_t first = layout.lowest_free = FindChunk(layout.lowest_free, used, false);
  for (;;) {
    const std::size_t limit = std::min(used, first + chunks);
    const std::size_t obstacle = FindChunk(first, limit, true);
    if (obstacle == limit) break;
    first = FindChunk(obstacle, used, false);
  }
  if (!Extend(first + chunks)) return nullptr;

  layout.chunks_in_use += chunks;
  Pool& head = layout.pools[first];
  for (std::size_t chunk = first; chunk < first + chunks; ++chunk) {
    layout.taken[chunk / 64] |= std::uint64_t{1} << (chunk % 64);
    Pool& pool = layout.pools[chunk];
    pool.kind = chunk == first ? PoolKind::kEmpty : PoolKind::kLargeTail;
    pool.head = &head;
    pool.begin = pool.end = layout.base + chunk * kChunkSize;
    pool.owner.store(owner, std::memory_order_relaxed);
  }
  return &head;
}

void Arena::Release(Pool& first_pool, std::size_t chunks, bool discard_pages) {
  const auto first = static_cast<std::size_t>(&first_pool - layout.pools);
  if (discard_pages) Discard(layout.base + first * kChunkSize, chunks * kChunkSize);

  const std::lock_guard lock(arena_mutex);
  for (std::size_t chunk = first; chunk < first + chunks; ++chunk) {
    layout.taken[chunk / 64] &= ~(std::uint64_t{1} << (chunk % 64));
    layout.pools[chunk].kind = PoolKind::kUnused;
    layout.pools[chunk].owner.store(nullptr, std::memory_order_relaxed);
  }
  layout.lowest_free = std::min(layout.lowest_free, first);
  layout.chunks_in_use -= chunks;
  if (!discard_pages) return;

  // A page of bits goes back with the last of the chunks that share it.
  std::size_t low = first / kChunksPerBitPage * kChunksPerBitPage;
  std::size_t high = Detail::RoundUp(first + chunks, kChunksPerBitPage);
  if (FindChunk(low, first, true) != first) low += kChunksPerBitPage;
  if (FindChunk(first + chunks, high, true) != high) high -= kChunksPerBitPage;
  if (low >= high) return;
  for (const std::uint64_t* table : layout.bits) {
    Discard(reinterpret_cast<Address>(table) + low * kBitBytesPerChunk,
            (high - low) * kBitBytesPerChunk);
  }
}

std::size_t Arena::ChunksInUse() {
  const std::lock_guard lock(arena_mutex);
  return layout.chunks_in_use;
}

}  // namespace Memory::Internal
