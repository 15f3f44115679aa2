#pragma once

#include <cstddef>

#include "collector/cycle/Backlog.h"
#include "collector/cycle/Worklist.h"
#include "collector/state/Budget.h"
#include "collector/state/Heap.h"

namespace Memory::Internal {

// Rewrites a dying object's pointers before its destructor runs, so that those to other dying
// objects read null. Its dependents, which are the storage of its Vectors and the closures of its
// Functions, stay usable: their pointers are rewritten in turn, and their destructors wait.
//
// A destructor may give a dependent to a survivor. The write barrier sees that, unless it is in a
// standard container, so those are kept for one more cycle.
class DyingPointers final : private Reflection::Tracer {
 public:
  explicit DyingPointers(Heap& heap)
      : Tracer(StorageUse::kPrefetch),
        heap_(heap),
        found_(heap.pools),
        waiting_(heap.pools),
        last_(heap.pools),
        in_containers_(heap.pools) {}

  // An object is rewritten at once, and an array or a dependent by Finish.
  void Add(Accessor& dying);
  [[nodiscard]] bool HasWork() const { return current_ != nullptr || backlog_.Size() != 0; }
  // True when all that was added, and all its dependents, are ready.
  bool Finish(Budget& budget);

  // The dependents with destructors, each before those that it holds. Null when none is left.
  Accessor* TakeWaitingDependent();
  // Whether memory ran out since the last call, so that some were left off that list.
  bool TakeListIsIncomplete() { return std::exchange(incomplete_, false); }

  // A destructor has stored this dependent where it may outlive the cycle.
  void Rescue(Accessor& dependent);

  // Whether any in a container has been kept since the last call.
  bool TakeKeptAny() { return std::exchange(kept_any_, false); }

  [[nodiscard]] std::size_t Effort() const { return effort_; }
  using Tracer::TakeOwnedBytes;
  using Tracer::WalkPlainContainers;
  bool ReleaseSome() {
    return found_.ReleaseSpare() || waiting_.ReleaseSpare() || last_.ReleaseSpare() ||
           in_containers_.ReleaseSpare();
  }

 private:
  void Take(std::span<Slot* const> slots) override;
  void PutLast(Accessor& dependent);

  Heap& heap_;
  Backlog backlog_;
  Accessor* current_ = nullptr;  // Taken from the backlog, and rewritten below `next_element_`.
  std::size_t next_element_ = 0;
  Worklist found_;  // Since the last Finish.
  Worklist waiting_;
  Worklist last_;  // Closures that a later dependent shares, and what they hold.
  Worklist in_containers_;
  // Where the block whose slots are being taken came from.
  bool is_in_backlog_ = false;
  bool is_in_last_ = false;
  bool kept_any_ = false;
  bool incomplete_ = false;
  std::size_t effort_ = 0;
};

}  // namespace Memory::Internal
