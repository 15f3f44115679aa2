#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "heap/Bitmaps.h"
#include "heap/Epoch.h"
#include "heap/HeapLock.h"
#include "heap/PoolSupply.h"
#include "heap/Scratch.h"
#include "memory/Runtime.h"

namespace Memory {
class ICollector;
}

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
  // Only objects with destructors can own memory elsewhere. The runs cover the latest of them.
  std::size_t owner_bytes = 0;
  std::size_t run_count = 0;
  std::array<BlockRun, 16> runs;
};

// A heap of variable-size blocks: bump allocation through the gaps of its pools. A pool belongs to
// one region while it is being filled, so a thread needs the lock only to change pools.
//
// Unless it says otherwise, a call needs the heap's lock held or the world stopped.
class PoolManager {
 public:
  PoolManager(const PoolSettings& settings, HeapLock& lock, const Epoch& epoch, ICollector& owner);
  PoolManager(const PoolManager&) = delete;
  PoolManager& operator=(const PoolManager&) = delete;

  [[nodiscard]] ICollector& Owner() const { return owner_; }
  [[nodiscard]] const HeapLock& Lock() const { return lock_; }
  [[nodiscard]] const Epoch& GetEpoch() const { return epoch_; }

  // A block with its header written, or null when memory has run out. `capacity` is for arrays.
  // These two take the lock themselves, when they need it. The first is for the calling thread's
  // innermost heap, and the second for any other.
  Accessor* Allocate(std::uint16_t type_index, std::size_t capacity) MEMORY_EXCLUDES(lock_);
  Accessor* AllocateWithoutRegion(std::uint16_t type_index, std::size_t capacity)
      MEMORY_EXCLUDES(lock_);
  // Room for an old copy of `block`, which stays counted until it becomes a stub.
  Accessor* AllocateCopy(const Accessor& block, std::size_t size);
  void TurnIntoStub(Accessor& block, std::size_t size, const Accessor& copy);
  void Abandon(Accessor& block);

  // Counts what the calling thread and the collector have allocated, and makes their pools
  // walkable.
  void Flush();
  // The same, and gives up the calling thread's pools, so that others can fill them.
  void RetireRegions();

  // Chooses the pools that the cycle of a new epoch is to sweep. They take no new blocks until they
  // are swept and offered. Every other thread must have retired its regions.
  void Condemn();
  // Those after a pool stay the same until it is swept.
  [[nodiscard]] Pool* FirstCondemned() const { return condemned_; }
  [[nodiscard]] Pool* NextCondemned(const Pool& pool) const {
    return epoch_.IsYoung() ? pool.next_young : PoolList::Next(pool);
  }
  // Of a condemned pool's blocks. The thread that is collecting needs no lock for it.
  [[nodiscard]] std::size_t CountSurvivors(const Pool& pool) const {
    return Marks::Count(pool) + (epoch_.IsYoung() ? Tenure::Count(pool) : 0);
  }

  // Makes the survivors old and frees the rest. False if that emptied the pool, which is gone.
  bool Sweep(Pool& pool);
  // Lets allocation use a swept pool's gaps.
  void Offer(Pool& pool);

  // These take any number. They give null for memory that is not a block of this heap. But where
  // IsFilledByAnotherThread, FindBlock must be given the address of a live object.
  [[nodiscard]] Pool* FindPool(Address address) const;
  Accessor* FindBlock(Address address);
  [[nodiscard]] bool IsFilledByAnotherThread(const Pool& pool) const;

  [[nodiscard]] Pool* FirstPool() const { return pools_.First(); }
  [[nodiscard]] Pool* FirstHolderPool() const { return holder_pools_.First(); }
  template <class Visit>
  void ForEachPool(const Visit& visit) const {
    for (Pool* pool = FirstPool(); pool != nullptr; pool = PoolList::Next(*pool)) visit(*pool);
  }

  [[nodiscard]] const Census& GetCensus() const { return census_; }
  [[nodiscard]] const PoolSettings& Settings() const { return settings_; }
  [[nodiscard]] std::size_t LargestSmallBlock() const { return settings_.pool_bytes / 4; }
  AllocationLog& Log() { return log_; }
  PoolSupply& Supply() { return supply_; }
  FaultInjector& Faults() { return faults_; }

 private:
  // The pools of one space that have gaps to allocate from.
  struct Vacancies {
    Queue<Pool> begun;    // Allocated from in this epoch.
    Queue<Pool> roomy;    // Untouched since their sweep.
    Queue<Pool> cramped;  // The same, with so little room that they are a last resort.
  };

  Accessor* AllocateIn(Region& region, std::uint16_t type_index, std::size_t capacity)
      MEMORY_EXCLUDES(lock_);
  Accessor* AllocateLarge(std::uint16_t type_index, std::size_t capacity, std::size_t size)
      MEMORY_EXCLUDES(lock_);
  Address BumpInNewPool(Region& region, Space space, std::size_t size, std::size_t alignment)
      MEMORY_REQUIRES(lock_);
  Pool* ChoosePool(Space space, std::size_t size, bool for_program) MEMORY_REQUIRES(lock_);
  void Adopt(Pool& pool, PoolKind kind, Space space) MEMORY_REQUIRES(lock_);
  void NoteYoung(Pool& pool) MEMORY_REQUIRES(lock_);
  Accessor& WriteHeader(Address at, std::uint16_t type_index, std::size_t capacity) const;
  [[nodiscard]] bool IsCopyRegion(const Region* region) const;
  [[nodiscard]] bool Owns(const Region& region) const;
  void Flush(Region& region) MEMORY_REQUIRES(lock_);
  void Retire(Region& region) MEMORY_REQUIRES(lock_);
  void Account(Pool& pool, Census added, BlockRun latest, bool by_program) MEMORY_REQUIRES(lock_);
  [[nodiscard]] std::size_t PromoteSurvivors(const Pool& pool) const;
  void RebuildGaps(Pool& pool) MEMORY_REQUIRES(lock_);

  // Read by every thread's slow paths, so kept apart from what the lock's holder writes.
  const PoolSettings settings_;
  HeapLock& lock_;
  const Epoch& epoch_;
  ICollector& owner_;

  alignas(kCacheLine) FaultInjector faults_;
  PoolSupply supply_;
  PoolList pools_;
  HolderPoolList holder_pools_;
  Pool* young_pools_ MEMORY_GUARDED_BY(lock_) = nullptr;  // Allocated from in this epoch.
  Pool* condemned_ = nullptr;
  // Survivors are kept apart from new objects.
  std::array<Region, Detail::kSpaceCount> copy_regions_{};
  std::array<Vacancies, Detail::kSpaceCount> vacancies_ MEMORY_GUARDED_BY(lock_){};
  std::uint64_t copies_ = 0;
  Census census_;
  AllocationLog log_;
};

// Enters a block of a small pool in the block index.
void IndexBlock(const Pool& pool, Address begin, Address end);

inline constexpr std::size_t kSmallestBlock = kHeaderSize + kGranule;

// Makes [begin, end) one free block.
inline void WriteGap(Address begin, Address end, std::size_t next = 0) {
  Unpoison(begin, kHeaderSize);
  Accessor::At(begin) = Accessor::Gap(end - begin, next);
}

}  // namespace Memory::Internal
