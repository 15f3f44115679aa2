#pragma once

// The reference model: a graph of numbered objects that knows nothing of addresses.
//
// It does not predict when an unreachable object dies. It gives bounds. An object must live until
// it has been unreachable at a safe point; and it must be gone by the end of any cycle that began
// while it was unreachable, unless the program got it back meanwhile. A young cycle need take only
// what was made since the cycle before it began, and that no older object reaches, even a dead one.
// Where the contract lets a cycle keep more than that, the harness says so with Spare.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/program/Vocabulary.h"

namespace Models {

using Id = uint32_t;  // From 1, in order of creation.
inline constexpr Id kNull = 0;

enum class Fate : uint8_t {
  kMustLive,
  kMayDie,
  kMustDie,  // By the end of the cycle in progress.
  kGone,
};

struct ModelObject {
  ObjectType type = ObjectType::kNode;
  bool is_storage = false;  // The array, vector storage or closure behind an object of `type`.
  bool expired = false;     // Weak pointers to it read null.
  bool seen_dying = false;  // The program has seen it read null or be destroyed.
  bool was_in_container = false;
  Fate fate = Fate::kMustLive;
  size_t bytes = 0;
  uint64_t first_word = 0;
  uint64_t payload = 0;
  Id storage = kNull;
  std::vector<Id> slots;
};

struct Census {
  size_t objects = 0;
  size_t bytes = 0;
};

class Model {
 public:
  Model() { Reset(); }

  // Empties the model but keeps its memory, since a fuzzer runs millions of programs.
  void Reset();

  // Creating an object invalidates references to the others.
  Id Create(ObjectType type, size_t bytes);
  Id CreateStorage(ObjectType type, size_t bytes, size_t slots);
  ModelObject& operator[](Id id) { return objects_[id]; }
  const ModelObject& operator[](Id id) const { return objects_[id]; }
  Id LastId() const { return last_; }

  // An object's own slots, or those of its storage.
  std::vector<Id>& SlotsOf(Id id);

  // At this moment, whatever the last safe point found.
  [[nodiscard]] bool IsReachable(Id id) const;

  // Whatever is unreachable now may die from here on.
  void SafePoint();
  // Follows SafePoint. Whatever is unreachable now must die in this cycle.
  void BeginCycle();
  void BeginYoungCycle();
  // Some cycle has begun, so every object is old to the next.
  void Age() { last_old_ = last_; }
  void EndCycle();
  // Undoes BeginCycle: the collector found that none was due.
  void CancelCycle();
  // The cycle in progress may keep the objects that `spared(id)` picks, and all that they reach.
  template <class Predicate>
  void Spare(Predicate spared) {
    for (Id id = 1; id <= last_; ++id) {
      if (!objects_[id].seen_dying && spared(id)) Raise(id, Fate::kMayDie);
    }
    SpreadFromPending(Fate::kMayDie);
  }
  // The program holds `id` again, by locking a weak pointer or in a destructor.
  void Revive(Id id);

  // The objects whose fate is `fate` or better: kMustLive gives the lower bound, kMustDie the
  // upper.
  Census CountUpTo(Fate fate) const;

  std::array<Id, kRegisters> registers = {};  // The weak ones keep nothing alive.
  std::array<Id, kKept> kept = {};            // Raw addresses, which keep nothing alive.
  std::vector<Id> extra_roots;
  std::vector<Id> other_locals;  // Of the threads that are not current, and of parked fibers.

 private:
  // Makes a fate no worse than `least`: of one object, and of all that the pending ones reach.
  void Raise(Id id, Fate least);
  void SpreadFromPending(Fate least);

  std::vector<ModelObject> objects_;  // Entry 0, and those after last_, are unused.
  Id last_ = kNull;
  Id last_old_ = kNull;
  std::vector<Id> pending_;
};

}  // namespace Models
