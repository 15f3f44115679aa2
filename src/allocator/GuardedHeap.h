#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>

#include "allocator/BlockIndex.h"
#include "allocator/DebugAllocator.h"
#include "allocator/Misuse.h"

namespace Memory::AllocatorDetail {

// Canaries and a quarantine over the system's heap. Thread-safe. A block is
//
//   [ max(kGuardBytes, alignment) of canary | the user's bytes | kGuardBytes of canary ]
//
// Its record is kept apart, so a pointer is judged without reading the memory that it names.
// Misuse is returned, not reported, so that the caller can stop the program with no lock held.
class GuardedHeap {
 public:
  static constexpr std::size_t kGuardBytes = 16;
  static constexpr std::size_t kDefaultQuarantineLimit = std::size_t{16} << 20;

  struct Leaks {
    DebugAllocatorStats stats;
    std::array<BlockInfo, 10> oldest;  // In order; as many as there are live blocks.
  };

  GuardedHeap() = default;
  GuardedHeap(const GuardedHeap&) = delete;
  GuardedHeap& operator=(const GuardedHeap&) = delete;
  ~GuardedHeap();

  // Null when memory runs out.
  void* Alloc(std::size_t size, std::size_t alignment, const char* type);

  // Moves a block to quarantine, unless the call or the block's canaries are wrong. The oldest
  // blocks then leave until the rest fit the limit, but the newest always stays. A damaged block
  // does not leave.
  [[nodiscard]] std::optional<Misuse> Release(void* address, std::size_t size);

  // Whether a destructor may run on `object`: see DebugAllocator::CheckObject.
  [[nodiscard]] std::optional<Misuse> CheckObject(const void* object, std::size_t size) const;

  // The damage to the oldest damaged block, live or in quarantine.
  [[nodiscard]] std::optional<Misuse> Verify() const;

  [[nodiscard]] std::optional<Misuse> EmptyQuarantine();

  // Counts the users' bytes and the canaries. It takes effect at the next release.
  void SetQuarantineLimit(std::size_t bytes);

  DebugAllocatorStats GetStats() const;
  Leaks GetLeaks() const;

 private:
  // The entry spans the user's bytes.
  struct Block : BlockIndex::Entry {
    std::size_t front_bytes;
    std::uint64_t number;
    const char* type;
    bool released = false;
    Block* next_in_quarantine = nullptr;

    BlockInfo Info() const { return {start, size, number, type}; }
    std::size_t Footprint() const { return front_bytes + size + kGuardBytes; }
    std::optional<Misuse> FindDamage() const;
  };

  Block* FindHolder(const void* address) const {
    return static_cast<Block*>(blocks_.FindHolder(address));
  }
  template <typename Visit>
  void ForEachBlock(const Visit& visit) const {
    blocks_.ForEach([&](BlockIndex::Entry& entry) { visit(static_cast<Block&>(entry)); });
  }
  static void Free(Block& block);
  static std::optional<Misuse> CheckPointer(const Block* holder, const void* address,
                                            bool may_be_interior, std::size_t size);
  std::optional<Misuse> Evict(std::size_t byte_limit, std::size_t blocks_to_keep);

  mutable std::mutex mutex_;
  BlockIndex blocks_;
  Block* oldest_released_ = nullptr;
  Block* newest_released_ = nullptr;
  std::size_t quarantine_limit_ = kDefaultQuarantineLimit;
  std::uint64_t allocations_ = 0;
  DebugAllocatorStats stats_;
};

}  // namespace Memory::AllocatorDetail
