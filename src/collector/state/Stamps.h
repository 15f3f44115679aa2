#pragma once

#include <array>
#include <cstdint>

#include "collector/state/Pointers.h"
#include "heap/PoolManager.h"

namespace Memory::Internal {

// The checked build's test for a stray: a copy of a pointer that a marking should have seen, and
// did not. Each copy carries a stamp:
//
//    63          40 39                       1   0
//   | heap number  |           epoch           | N |     N: the target was made in that epoch
//
// A copy is stamped when it is made and whenever it is traced. A full marking must see every copy,
// and a young one those with N. Locals are not stamped again, so their places are recorded instead.
// The test reads nothing at the target, and does not depend on the target having moved or died.
class Stamps {
 public:
  using Oldest = std::array<std::uint64_t, 2>;  // The stamps that need no excuse, by their N.

  explicit Stamps(PoolManager& pools);

  [[nodiscard]] std::uint64_t HeapNumber() const { return heap_number_; }
  [[nodiscard]] std::uint64_t Current() const { return current_; }
  [[nodiscard]] const Oldest& GetOldest() const { return oldest_; }
  [[nodiscard]] bool Issued(std::uint64_t stamp) const {
    return stamp / Detail::kStampsPerHeap == heap_number_;
  }

  // As that of every copy that has just been made, unless it is a stray.
  [[nodiscard]] bool IsCurrent(std::uint64_t stamp) const {
    return (stamp & ~Detail::kStampOfNewTarget) == current_;
  }

  void BeginEpoch() { current_ += 2; }
  // `saw_all` is false for a young marking that passed over the containers of old objects.
  void EndMarking(bool young, bool saw_all);

  // Called in this order by each scan of the stacks. An injected stack has no places, so what it
  // names is recorded instead.
  void BeginStackScan();
  void NoteOnStack(Address place_or_block);
  void EndStackScan();

  // Stamps a pointer that tracing found; stops the program if it is a stray.
  void Stamp(Slot& slot) { Renew(slot, oldest_); }
  // The same for a pointer in a dying object, which the last marking did not trace.
  void StampDying(Slot& slot) { Renew(slot, oldest_before_); }

  // These take a pointer that has a target, and that this heap stamped.
  [[nodiscard]] bool IsStray(const Slot& slot) const;
  // A copy of a stray is a stray wherever it is kept.
  [[nodiscard]] std::uint64_t ForCopyOf(const Slot& slot) const;
  // The heap's lock must be held.
  [[noreturn]] void ReportUse(const Slot& slot, std::string_view target_type);

 private:
  static bool IsRecent(std::uint64_t stamp, const Oldest& oldest) {
    return stamp - oldest[stamp & Detail::kStampOfNewTarget] < Detail::kStampsPerHeap / 2;
  }
  void Renew([[maybe_unused]] Slot& slot, [[maybe_unused]] const Oldest& oldest) {
#if MEMORY_CHECKED
    if (!IsRecent(slot.stamp, oldest)) [[unlikely]]
      ReportTraced(slot);
    if (slot.stamp < current_) slot.stamp = current_;
#endif
  }
  [[nodiscard]] std::uint64_t StrayStamp() const { return heap_number_ * Detail::kStampsPerHeap; }
  [[noreturn]] void ReportTraced(const Slot& slot);
  const Accessor* HolderOf(const Slot& slot);

  PoolManager& pools_;
  const std::uint64_t heap_number_;
  std::uint64_t current_;
  Oldest oldest_;
  Oldest oldest_before_;
  bool missed_new_targets_ = false;  // Since the last full marking.
  ScratchList<Address> on_stack_;    // In address order.
  bool on_stack_is_whole_ = true;    // If memory ran out, no pointer is called a stray.
};

}  // namespace Memory::Internal
