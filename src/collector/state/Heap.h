#pragma once

#include <atomic>

#include "collector/stacks/Stacks.h"
#include "collector/state/Pointers.h"
#include "collector/state/Stamps.h"
#include "heap/CellTable.h"
#include "heap/Epoch.h"
#include "heap/HeapLock.h"
#include "heap/PoolManager.h"
#include "memory/Tuning.h"

namespace Memory::Internal {

// What a thread's inline state is made from. The defaults send everything to a slow path.
struct HeapView {
  Word access_mask = 0;
  Word birth_bits = 0;
  std::uint8_t card_bit = 0;
  bool has_stubs = true;
  bool stressed = false;
  std::uint64_t stamp = 0;
  Stamps::Oldest oldest_stamps = {};
};

// What every phase of a collection works on. Changes need its lock, or the world stopped.
class Heap {
 public:
  // `given` is null outside tests. A tuned heap has its own serials and tags, so that it repeats
  // exactly. Others share them, so that those of different heaps do not collide.
  Heap(const Tuning* given, ICollector& owner);

  // Hands out the serial on first use.
  Word SerialOf(Accessor& object);

  // The pointer past any stubs, or its dead form if the target is known to have died.
  Word Refresh(Word bits);

  // The object or failed block that a pointer leads to, or null if the pointer is stale. It trusts
  // nothing that it reads, and needs no lock.
  [[nodiscard]] Accessor* Resolve(Word bits) const;

  // The header that holds the flags and serial of a pointer's target.
  [[nodiscard]] Accessor& TargetOf(Word bits) const {
    Accessor& target = BlockOf(bits).Current();
    return &target == shell ? *shell_copy : target;
  }

  // Visits each block that a word of a stack points into or just past, with the word's place.
  void ForEachBlockOnStacks(Callback<Accessor&, Address> visit);

  // What an empty Vector of this heap holds: a pointer that reads as null.
  [[nodiscard]] Word EmptyStorage() const { return Detail::kDeadBit | stamps.HeapNumber(); }

  // See Tracer::WalkPlainContainers. A test's threads run one at a time.
  [[nodiscard]] bool MayWalkPlainContainers() const { return is_tuned || IsOnlyThread(); }

  template <class Visit>
  void ForEachTable(const Visit& visit) {
    for (CellTable* table : {&roots, &pins, &weak}) visit(*table);
  }

  const bool is_tuned;
  const Tuning tuning;
  Epoch epoch;
  std::atomic<Phase> phase = Phase::kIdle;
  alignas(kCacheLine) mutable HeapLock lock;
  PoolManager pools;
  CellTable roots;
  CellTable pins;
  CellTable weak;
  Stacks stacks;
  Stamps stamps;
  HeapView view MEMORY_GUARDED_BY(lock);
  // The old and new blocks of the object that is moving.
  Accessor* shell = nullptr;
  Accessor* shell_copy = nullptr;

 private:
  Word next_serial_ MEMORY_GUARDED_BY(lock);
  Word serial_limit_ MEMORY_GUARDED_BY(lock);
};

}  // namespace Memory::Internal
