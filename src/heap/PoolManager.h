#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "heap/Arena.h"
#include "heap/PoolSupply.h"
#include "heap/Scratch.h"
#include "memory/Inspector.h"
#include "memory/Runtime.h"

namespace Memory::Internal {

using Detail::Region;

// Adjacent blocks that the program allocated.
struct BlockRun {
  Address begin;
  Address end;
};

// What the program has allocated, for the pacer.
struct AllocationLog {
  std::size_t total_bytes = 0;
  // Only objects with destructors can own memory elsewhere. These cover the latest of them.
  std::size_t owner_bytes = 0;
  std::size_t run_count = 0;
  std::array<BlockRun, 16> runs;
};

// A heap of variable-size blocks: bump allocation through the gaps of its pools.
class PoolManager {
 public:
  explicit PoolManager(const Tuning& tuning);
  PoolManager(const PoolManager&) = delete;
  PoolManager& operator=(const PoolManager&) = delete;

  // The program allocates inline from `regions` until they are detached.
  void AttachRegions(std::span<Region> regions) { regions_ = regions; }
  void DetachRegions();

  // A block with its header written, or null when memory has run out. `capacity` is for arrays.
  Accessor* Allocate(std::uint16_t type_index, std::size_t capacity);
  // Room for a copy of `block`, which stays counted until it becomes a marker.
  Accessor* AllocateCopy(const Accessor& block, std::size_t size);
  void TurnIntoMarker(Accessor& block, std::size_t size, const Accessor& copy);
  void Abandon(Accessor& block);

  // Counts what was allocated inline and makes every pool walkable.
  void Flush();

  // Flips the colour. Until EndMarking, new blocks are born marked.
  void BeginMarking();
  // From now on the pools that exist take no new blocks until they are swept and offered.
  void EndMarking();
  [[nodiscard]] bool IsMarking() const { return marking_; }
  [[nodiscard]] Word Colour() const { return colour_; }
  // Whether a block that a pointer names, other than a marker, is known to hold no live object.
  [[nodiscard]] bool IsDead(const Accessor& block) const {
    return block.IsFailed() || (!marking_ && block.Colour() != colour_);
  }

  // Frees the unmarked blocks and clears the marks. False if that emptied the pool, which is gone.
  bool Sweep(Pool& pool);
  // Lets allocation use a swept pool's gaps.
  void Offer(Pool& pool);

  // These take any number. They give null for memory that is not a block of this heap.
  [[nodiscard]] Pool* FindPool(Address address) const;
  Accessor* FindBlock(Address address);

  // An array that is traced in pieces has this many elements in each; anything else has zero.
  [[nodiscard]] std::size_t SliceLength(const Accessor& block) const;
  // The mark bit that says that a slice has been scanned.
  static Address SliceMark(const Accessor& array, std::size_t slice) {
    return array.Payload() + slice * kGranule;
  }

  [[nodiscard]] Pool* FirstPool() const { return pools_.First(); }
  template <class Visit>
  void ForEachPool(const Visit& visit) const {
    for (Pool* pool = FirstPool(); pool != nullptr; pool = PoolList::Next(*pool)) visit(*pool);
  }

  [[nodiscard]] const Census& GetCensus() const { return census_; }
  [[nodiscard]] const Tuning& GetTuning() const { return tuning_; }
  [[nodiscard]] std::size_t LargestSmallBlock() const { return tuning_.pool_bytes / 4; }
  AllocationLog& Log() { return log_; }
  PoolSupply& Supply() { return supply_; }
  FaultInjector& Faults() { return faults_; }

 private:
  Address Bump(Region& region, Space space, std::size_t size, std::size_t alignment);
  bool Refill(Region& region, Space space, std::size_t size, std::size_t alignment);
  void Adopt(Pool& pool, PoolKind kind, Space space);
  void Flush(Region& region);
  void Retire(Region& region);
  void RetireAll();
  void Account(Pool& pool, BlockRun run, std::size_t objects, bool by_program);
  void RebuildGaps(Pool& pool);

  const Tuning tuning_;
  FaultInjector faults_;
  PoolSupply supply_;
  PoolList pools_;
  std::span<Region> regions_;
  std::array<Region, 3> copy_regions_{};  // Survivors are kept apart from new objects.
  std::array<Queue<Pool>, Detail::kSpaceCount> offered_{};
  Census census_;
  AllocationLog log_;
  Word colour_ = 0;
  bool marking_ = false;
};

// Makes [begin, end) one free block.
inline void WriteGap(Address begin, Address end) {
  Unpoison(begin, kHeaderSize);
  Accessor::At(begin) = Accessor::Gap(end - begin);
}

}  // namespace Memory::Internal
