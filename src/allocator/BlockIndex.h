#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace Memory::AllocatorDetail {

// Finds the block that holds an address, in constant time on average.
//
// Level n cuts the address space into cells of 128 * 4^n bytes. A block is filed under the cell
// where it starts, at the first level whose cells are as large as itself. So a cell has few blocks,
// and the holder of an address starts in the same cell or in the one before.
class BlockIndex {
 public:
  // The caller owns each entry. Blocks must neither overlap nor touch.
  struct Entry {
    std::byte* start;
    std::size_t size;
    Entry* next_in_bucket = nullptr;
  };

  BlockIndex() = default;
  BlockIndex(const BlockIndex&) = delete;
  BlockIndex& operator=(const BlockIndex&) = delete;
  ~BlockIndex() { FreeTable(buckets_); }

  // It cannot fail, and does not call operator new, which may be what called it.
  void Insert(Entry& entry);
  void Erase(const Entry& entry);

  // The end counts: an empty block or an empty base is there.
  [[nodiscard]] Entry* FindHolder(const void* address) const;

  // In no set order. `visit` may free its entry, if the index is not used again.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    VisitAll(buckets_, visit);
  }

 private:
  using Table = std::span<Entry*>;

  template <typename Visit>
  static void VisitAll(Table table, const Visit& visit) {
    for (Entry* next : table) {
      while (Entry* entry = next) {
        next = entry->next_in_bucket;
        visit(*entry);
      }
    }
  }

  [[nodiscard]] Entry*& Bucket(int level, std::uintptr_t cell) const;
  [[nodiscard]] Entry*& BucketOf(const Entry& entry) const;
  void Link(Entry& entry);
  void Grow();
  void FreeTable(Table table);

  Entry* first_table_[8] = {};
  Table buckets_ = first_table_;  // Its size is a power of two.
  std::size_t count_ = 0;
  std::uint32_t levels_used_ = 0;  // A bit for each.
};

}  // namespace Memory::AllocatorDetail
