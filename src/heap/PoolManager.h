#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "heap/Bitmaps.h"
#include "heap/PoolSupply.h"
#include "heap/Scratch.h"
#include "heap/SpinLock.h"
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
  // Only objects with destructors can own memory elsewhere. The runs cover the latest of them.
  std::size_t owner_bytes = 0;
  std::size_t run_count = 0;
  std::array<BlockRun, 16> runs;
};

// A heap of variable-size blocks: bump allocation through the gaps of its pools. A pool belongs to
// one region while it is being filled, so a thread needs the lock only to change pools.
//
// Unless it says otherwise, a call needs Lock() held or the world stopped.
class PoolManager {
 public:
  PoolManager(const Tuning& tuning, ICollector& owner);
  PoolManager(const PoolManager&) = delete;
  PoolManager& operator=(const PoolManager&) = delete;

  [[nodiscard]] ICollector& Owner() const { return owner_; }
  // It guards the whole heap: cells, marking and the pacer too.
  SpinLock& Lock() const { return lock_; }

  // A block for the calling thread with its header written, or null when memory has run out.
  // `capacity` is for arrays. It takes the lock itself, when it needs it.
  Accessor* Allocate(std::uint16_t type_index, std::size_t capacity);
  // Room for an old copy of `block`, which stays counted until it becomes a marker.
  Accessor* AllocateCopy(const Accessor& block, std::size_t size);
  void TurnIntoMarker(Accessor& block, std::size_t size, const Accessor& copy);
  void Abandon(Accessor& block);

  // Counts what the calling thread and the collector have allocated, and makes their pools
  // walkable.
  void Flush();
  // The same, and gives up the calling thread's pools, so that others can fill them.
  void RetireRegions();

  // Starts an epoch, which closes every object. Every other thread must have retired its regions.
  // The pools that the cycle condemns take no new blocks until they are swept and offered.
  void BeginMarking(bool young);
  void EndMarking() { marking_ = false; }

  // These change only while the world is stopped, and need no lock.
  [[nodiscard]] bool IsMarking() const { return marking_; }
  [[nodiscard]] bool IsYoung() const { return young_; }  // The latest cycle.
  [[nodiscard]] std::uint64_t Epoch() const { return epoch_; }
  [[nodiscard]] Word Colour() const { return colour_; }
  [[nodiscard]] Word OpenBit() const { return open_bit_; }
  // Whether the latest cycle has yet to scan the object, or never did: its colour is old, or it is
  // still open from the last epoch.
  [[nodiscard]] bool IsUnscanned(const Accessor& object) const {
    const Word bits = object.Bits();
    return (bits & Accessor::kColour) != colour_ ||
           (bits & Detail::kOpenBits) == (open_bit_ ^ Detail::kOpenBits);
  }
  // Whether a block that a pointer names, other than a marker, is known to hold no live object.
  [[nodiscard]] bool IsDead(const Accessor& block) const {
    return block.IsFailed() || (!marking_ && IsUnscanned(block));
  }

  // Whether the cycle that is marking keeps the block even without a mark.
  [[nodiscard]] bool IsExempt(Address block) const {
    return (young_ && Tenure::Test(block)) || Arena::SlotOf(block).epoch == epoch_;
  }

  // The pools that this cycle is to sweep. Those after a pool stay the same until it is swept.
  [[nodiscard]] Pool* FirstCondemned() const { return condemned_; }
  [[nodiscard]] Pool* NextCondemned(const Pool& pool) const {
    return young_ ? pool.next_young : PoolList::Next(pool);
  }
  // Adds an old array whose slices' marks a young cycle must clear.
  void Condemn(Pool& pool);
  // Of a condemned pool's blocks, once marking has ended. It needs no lock.
  [[nodiscard]] std::size_t CountSurvivors(const Pool& pool) const {
    return Marks::Count(pool) + (young_ ? Tenure::Count(pool) : 0);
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
  // The pools of one space that have gaps to allocate from.
  struct Vacancies {
    Queue<Pool> begun;    // Allocated from in this epoch.
    Queue<Pool> roomy;    // Untouched since their sweep.
    Queue<Pool> cramped;  // The same, with so little room that they are a last resort.
  };

  Accessor* AllocateLarge(std::uint16_t type_index, std::size_t capacity, std::size_t size);
  Address BumpInNewPool(Region& region, Space space, std::size_t size, std::size_t alignment);
  Pool* ChoosePool(Space space, std::size_t size);
  void Adopt(Pool& pool, PoolKind kind, Space space);
  void NoteYoung(Pool& pool);
  Accessor& WriteHeader(Address at, std::uint16_t type_index, std::size_t capacity) const;
  [[nodiscard]] bool IsCopyRegion(const Region* region) const;
  template <class Visit>
  void ForEachOwnRegion(const Visit& visit);
  void Flush(Region& region);
  void Retire(Region& region);
  void Account(Pool& pool, Census added, BlockRun latest, bool by_program);
  std::size_t PromoteSurvivors(const Pool& pool) const;
  void RebuildGaps(Pool& pool);

  // Read by every thread's slow paths, so kept apart from what the lock's holder writes.
  const Tuning tuning_;
  ICollector& owner_;
  std::uint64_t epoch_ = 1;
  Word colour_ = 0;
  Word open_bit_ = Detail::kOpenBits & (Detail::kOpenBits >> 1);
  bool marking_ = false;
  bool young_ = false;

  alignas(kCacheLine) mutable SpinLock lock_;
  FaultInjector faults_;
  PoolSupply supply_;
  PoolList pools_;
  Pool* young_pools_ = nullptr;  // Allocated from in this epoch.
  Pool* condemned_ = nullptr;
  std::array<Region, 3> copy_regions_{};  // Survivors are kept apart from new objects.
  std::array<Vacancies, Detail::kSpaceCount> vacancies_{};
  Census census_;
  AllocationLog log_;
};

inline constexpr std::size_t kSmallestBlock = kHeaderSize + kGranule;

// Makes [begin, end) one free block.
inline void WriteGap(Address begin, Address end, std::size_t next = 0) {
  Unpoison(begin, kHeaderSize);
  Accessor::At(begin) = Accessor::Gap(end - begin, next);
}

}  // namespace Memory::Internal
