#pragma once

#include <string_view>
#include <utility>

#include "memory/Barrier.h"

// Where a pointer keeps its target. `Load` gives a value that is safe to use; `Peek` gives the
// stored bits, which are enough for a test against null or for identity.
namespace Memory::Detail {

// In the pointer itself. Every way to give it a target passes the write barrier.
struct InlineStorage {
  static constexpr bool kStrong = true;

  constexpr InlineStorage() = default;
  [[gnu::always_inline]] InlineStorage(const InlineStorage& other) noexcept { Store(other.Load()); }
  [[gnu::always_inline]] InlineStorage(InlineStorage&& other) noexcept { Store(other.Take()); }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the value is loaded first.
  [[gnu::always_inline]] InlineStorage& operator=(const InlineStorage& other) noexcept {
    Store(other.Load());
    return *this;
  }
  [[gnu::always_inline]] InlineStorage& operator=(InlineStorage&& other) noexcept {
    Store(other.Take());
    return *this;
  }
  ~InlineStorage() = default;  // Trivial, so that the dead need not be visited.

  [[nodiscard]] Word Peek() const { return slot.bits; }
  void Check([[maybe_unused]] std::string_view target_type) const {
#if MEMORY_CHECKED
    if (HasTarget(slot.bits) && !HasRecentStamp(ThisThread())) [[unlikely]]
      CheckSeen(slot, target_type);
#endif
  }
  [[nodiscard]] Slot Load() const {
#if MEMORY_CHECKED
    const ThreadState& thread = ThisThread();
    if (HasTarget(slot.bits) && (slot.stamp & ~kStampOfNewTarget) != thread.stamp) {
      return {slot.bits, HasRecentStamp(thread) ? thread.stamp : StampForCopy(slot)};
    }
#endif
    return slot;
  }
  [[gnu::always_inline]] void Store(Slot value) {
    slot = value;
    if (!__builtin_constant_p(value.bits) || value.bits != 0) WriteBarrier(slot);
  }

  Slot slot;

 private:
  Slot Take() {
    const Slot value = Load();
    slot = {};
    return value;
  }
#if MEMORY_CHECKED
  [[nodiscard]] bool HasRecentStamp(const ThreadState& thread) const {
    return slot.stamp - thread.oldest_stamps[slot.stamp & kStampOfNewTarget] < kStampsPerHeap / 2;
  }
#endif
};

// In a cell of the collector's tables. A null pointer needs no cell.
template <CellKind kKind>
class CellStorage {
 public:
  static constexpr bool kStrong = kKind != CellKind::kWeak;

  constexpr CellStorage() = default;
  CellStorage(const CellStorage& other) { *this = other; }
  CellStorage(CellStorage&& other) noexcept { Adopt(std::exchange(other.cell_, nullptr)); }
  CellStorage& operator=(const CellStorage& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    if (other.cell_ == nullptr) {
      Store({});
    } else {
      AdoptAssigned(CopyCell(cell_, kKind, other.cell_));
    }
    return *this;
  }
  CellStorage& operator=(CellStorage&& other) noexcept {
    Cell* taken = std::exchange(other.cell_, nullptr);
    Store({});
    Adopt(taken);
    return *this;
  }
  // Leaves null behind, so that a global can still be read after its destructor has run.
  constexpr ~CellStorage() {
    if (cell_ != nullptr) {
      ReleaseCell(cell_);
      *static_cast<Cell* volatile*>(&cell_) = nullptr;
    }
  }

  [[nodiscard]] Word Peek() const { return cell_ != nullptr ? cell_->Bits() : 0; }
  void Check(std::string_view /*target_type*/) const {}
  [[nodiscard]] Slot Load() const {
    if (cell_ == nullptr) return {};
    if constexpr (kStrong) {
      if (kChecked || AccessMask() == 0) [[unlikely]]
        return ReadRoot(cell_);
    }
    return {cell_->Bits()};
  }
  void Store(Slot value) {
    if (value.bits == 0) {
      if (cell_ != nullptr) ReleaseCell(std::exchange(cell_, nullptr));
      return;
    }
    AdoptAssigned(AssignCell(cell_, kKind, value.bits));
  }

  [[nodiscard]] Cell* GetCell() const { return cell_; }

 private:
  void AdoptAssigned(Cell* cell) {
    if (cell == nullptr) [[unlikely]]
      OutOfMemory();
    Adopt(cell);
  }
  void Adopt(Cell* cell) {
    cell_ = cell;
#if MEMORY_CHECKED
    if (cell != nullptr) cell->holder.store(this, std::memory_order_relaxed);
#endif
  }

  Cell* cell_ = nullptr;
};

}  // namespace Memory::Detail
