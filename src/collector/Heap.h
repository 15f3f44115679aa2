#pragma once

#include "collector/Pointers.h"
#include "collector/checks/Sightings.h"
#include "collector/cycle/OpenLog.h"
#include "heap/CellTable.h"
#include "heap/PoolManager.h"

namespace Memory::Internal {

// What every phase of a collection works on. Changes need its lock, or the world stopped.
class Heap {
 public:
  // A tuned heap has its own serials, so that it repeats exactly. Others share one count, so that
  // identities from different heaps never collide.
  Heap(const Tuning& tuning, bool tuned, ICollector& owner);

  // Hands out the serial on first use.
  Word SerialOf(Accessor& object);

  // The pointer past any markers, or its dead form if the target is known to have died.
  Word Refresh(Word bits);

  // The header that holds the flags and serial of a pointer's target.
  [[nodiscard]] Accessor& TargetOf(Word bits) const {
    Accessor& target = BlockOf(bits).Current();
    return &target == shell ? *shell_copy : target;
  }

  template <class Visit>
  void ForEachTable(const Visit& visit) {
    for (CellTable* table : {&roots, &pins, &open_pins, &weak}) visit(*table);
  }

  PoolManager pools;
  CellTable roots;
  CellTable pins;       // Of objects with no pointers.
  CellTable open_pins;  // Of objects whose pointers other code can reach with no barrier.
  CellTable weak;
  OpenLog open_log;
  Sightings sightings;
  // The old and new blocks of the object whose move constructor is running.
  Accessor* shell = nullptr;
  Accessor* shell_copy = nullptr;

 private:
  Word next_serial_ = 1;
  Word serial_limit_;
};

}  // namespace Memory::Internal
