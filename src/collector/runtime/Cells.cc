// The slow paths of RootPtr, PinnedPtr and WeakPtr. Copying, testing and dropping one work on any
// thread.

#include "collector/runtime/Owners.h"
#include "memory/Runtime.h"

namespace Memory::Detail {
namespace {

using namespace Internal;  // NOLINT(google-build-using-namespace)

// The calling thread's membership of the cell's heap, if it is running there.
[[gnu::always_inline]] inline const Mutator* RunningMember(const Cell& cell) {
  const Mutator* member = FindMember(reinterpret_cast<Address>(&cell));
  return member != nullptr && !member->IsBlocked() ? member : nullptr;
}

template <class Work, class IfEnded>
[[gnu::noinline]] auto AsStranger(const Cell& cell, const Work& work, const IfEnded& if_ended) {
  const auto lock = Visit::AdmitStranger();
  const CellTable* table = CellTable::Of(cell);
  if (table == nullptr) return if_ended();
  const Visit visit(static_cast<Collector&>(table->Pools().Owner()));
  return work(visit.Self());
}

// Runs `work(member)` as a running member of the cell's heap, or `if_ended()` if that heap has
// ended.
template <class Work, class IfEnded>
[[gnu::always_inline]] inline auto AsMember(const Cell& cell, const Work& work,
                                            const IfEnded& if_ended) {
  const Mutator* member = RunningMember(cell);
  return member != nullptr ? work(*member) : AsStranger(cell, work, if_ended);
}

// The program may have copied a pinned object's raw address to the stack, past every barrier, so a
// pin that ends while a cycle is marking must still mark its target.
[[gnu::always_inline]] inline void EndPin(const Mutator& member, const Cell& cell) {
  if (member.Pools().IsMarking() && CellTable::Of(cell)->Kind() == CellKind::kPin) {
    HandOut(member, cell.Bits());
  }
}

CellTable& TableFor(Internal::Heap& heap, CellKind kind, Word bits) {
  if (kind == CellKind::kRoot) return heap.roots;
  if (kind == CellKind::kWeak) return heap.weak;
  return HasTarget(bits) && BlockOf(bits).Type().holds_pointers ? heap.open_pins : heap.pins;
}

// Gives `old` if it can hold the target, and otherwise a new cell.
Cell* Assign(const Mutator& member, Cell* old, CellKind kind, Word bits) {
  Internal::Heap& heap = HeapOf(member);
  Cell* cell = old;
  {
    const std::lock_guard lock(heap.pools.Lock());
    bits = kind == CellKind::kWeak ? heap.Refresh(bits) : HandOut(member, bits);
    CellTable& table = TableFor(heap, kind, bits);
    if (old != nullptr && RunningMember(*old) == &member && CellTable::Of(*old) == &table) {
      EndPin(member, *old);
    } else {
      cell = table.Allocate();
      if (cell == nullptr) return nullptr;
    }
    table.Assign(*cell, bits);
    if (kind == CellKind::kPin && HasTarget(bits)) heap.TargetOf(bits).Set(Accessor::kPinned);
  }
  return cell;
}

Cell* Replace(Cell* old, Cell* cell) {
  if (old != nullptr && cell != nullptr && old != cell) ReleaseCell(old);
  return cell;
}

// The thread that reads a root first may be the default heap's first user.
[[gnu::always_inline]] inline const Mutator& ReaderOf(const Cell& cell) {
  if (const Mutator* member = RunningMember(cell)) [[likely]]
    return *member;
  const auto address = reinterpret_cast<Address>(&cell);
  if (Mutator::Innermost() != nullptr ||
      Arena::SlotOf(address).owner != &Collector::Default().GetHeap().pools) {
    ReportForeignPointer(FindMember(address));
  }
  return Collector::Self();
}

[[gnu::always_inline]] inline Slot Read(const Mutator& member, const Cell& cell) {
  const Word bits = cell.Bits();
  if (!HasTarget(bits)) return {bits};
  if (!member.Pools().IsMarking()) return Stamped(member, Internal::Refresh(member, bits));
  const std::lock_guard lock(member.Pools().Lock());
  return Stamped(member, HandOut(member, bits));
}

[[gnu::always_inline]] inline bool HasExpired(const Mutator& member, const Cell& cell) {
  const Word bits = cell.Bits();
  if (!HasTarget(bits)) return true;
  const Accessor& target = HeapOf(member).TargetOf(bits);
  return member.Pools().IsDead(target) || target.Has(Accessor::kExpired);
}

}  // namespace

Cell* AssignCell(Cell* cell, CellKind kind, Word bits) noexcept {
  const Mutator& member = HasTarget(bits) ? MemberFor(bits) : Collector::Self();
  return Replace(cell, Assign(member, cell, kind, bits));
}

Cell* CopyCell(Cell* cell, CellKind kind, const Cell* original) noexcept {
  const auto copy = [&](const Mutator& member) {
    return Assign(member, cell, kind, original->Bits());
  };
  // It has no target then, so any heap can hold the copy.
  const auto copy_from_ended_heap = [&] {
    return copy(Visit(static_cast<Collector&>(GetCollector())).Self());
  };
  return Replace(cell, AsMember(*original, copy, copy_from_ended_heap));
}

void ReleaseCell(Cell* cell) noexcept {
  const auto release = [&](const Mutator& member) {
    const std::lock_guard lock(member.Pools().Lock());
    EndPin(member, *cell);
    CellTable::Release(*cell);
  };
  AsMember(*cell, release, [&] { CellTable::Release(*cell); });
}

Slot ReadRoot(const Cell* cell) noexcept {
  if (const Word bits = cell->Bits(); !HasTarget(bits)) return {bits};
  return Read(ReaderOf(*cell), *cell);
}

bool IsExpired(const Cell* cell) noexcept {
  const auto test = [&](const Mutator& member) { return HasExpired(member, *cell); };
  return !HasTarget(cell->Bits()) || AsMember(*cell, test, [] { return true; });
}

Slot LockWeak(const Cell* cell) noexcept {
  if (!HasTarget(cell->Bits())) return {};
  const Mutator& member = ReaderOf(*cell);
  return HasExpired(member, *cell) ? Slot{} : Read(member, *cell);
}

}  // namespace Memory::Detail
