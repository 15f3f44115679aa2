#include "allocator/BlockIndex.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace Memory::AllocatorDetail {
namespace {

constexpr int kSmallestCellShift = 7;
constexpr int kShiftPerLevel = 2;

int LevelFor(std::size_t size) {
  const auto bits = static_cast<int>(std::bit_width(size));
  return (std::max(bits - kSmallestCellShift, 0) + kShiftPerLevel - 1) / kShiftPerLevel;
}

std::uintptr_t CellOf(const void* address, int level) {
  return reinterpret_cast<std::uintptr_t>(address) >> (kSmallestCellShift + level * kShiftPerLevel);
}

BlockIndex::Entry* FindInChain(BlockIndex::Entry* entry, const void* address) {
  const auto at = reinterpret_cast<std::uintptr_t>(address);
  while (entry != nullptr && at - reinterpret_cast<std::uintptr_t>(entry->start) > entry->size) {
    entry = entry->next_in_bucket;
  }
  return entry;
}

}  // namespace

// A run of cells has a run of buckets, so blocks that were made together share cache lines. The
// runs are scattered, or the aligned heaps of several threads would fall on the same buckets.
BlockIndex::Entry*& BlockIndex::Bucket(int level, std::uintptr_t cell) const {
  constexpr std::uintptr_t kCellsInARun = 256;
  constexpr std::uintptr_t kMostLevels = 32;
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const std::uint64_t run = cell / kCellsInARun * kMostLevels + level;
  return buckets_[(cell + (run * kGoldenRatio >> 32)) & (buckets_.size() - 1)];
}

BlockIndex::Entry*& BlockIndex::BucketOf(const Entry& entry) const {
  const int level = LevelFor(entry.size);
  return Bucket(level, CellOf(entry.start, level));
}

void BlockIndex::Link(Entry& entry) {
  entry.next_in_bucket = std::exchange(BucketOf(entry), &entry);
}

void BlockIndex::Insert(Entry& entry) {
  if (++count_ > buckets_.size()) Grow();
  levels_used_ |= std::uint32_t{1} << LevelFor(entry.size);
  Link(entry);
}

void BlockIndex::Erase(const Entry& entry) {
  Entry** link = &BucketOf(entry);
  while (*link != &entry) link = &(*link)->next_in_bucket;
  *link = entry.next_in_bucket;
  --count_;
}

BlockIndex::Entry* BlockIndex::FindHolder(const void* address) const {
  for (const std::uintptr_t cells_back : {0, 1}) {
    for (std::uint32_t levels = levels_used_; levels != 0; levels &= levels - 1) {
      const int level = std::countr_zero(levels);
      Entry* chain = Bucket(level, CellOf(address, level) - cells_back);
      if (Entry* holder = FindInChain(chain, address)) return holder;
    }
  }
  return nullptr;
}

// If memory has run out, the chains grow longer instead.
void BlockIndex::Grow() {
  const std::size_t size = 4 * buckets_.size();
  auto* const table = static_cast<Entry**>(std::calloc(size, sizeof(Entry*)));
  if (table == nullptr) return;
  const Table old = std::exchange(buckets_, Table(table, size));
  VisitAll(old, [&](Entry& entry) { Link(entry); });
  FreeTable(old);
}

void BlockIndex::FreeTable(Table table) {
  if (table.data() != first_table_) std::free(static_cast<void*>(table.data()));
}

}  // namespace Memory::AllocatorDetail
