// The slow paths of RootPtr, PinnedPtr and WeakPtr. Copying, testing and dropping one work on any
// thread.

#include "collector/runtime/Owners.h"
#include "memory/Runtime.h"

namespace Memory::Detail {
namespace {

using namespace Internal;  // NOLINT(google-build-using-namespace)

// The calling thread's membership of the cell's heap, if it is running there.
[[gnu::always_inline]] inline const Mutator* RunningMember(const Cell& cell) {
  const Mutator* member = Mutator::Around(reinterpret_cast<Address>(&cell));
  return member != nullptr && !member->IsBlocked() ? member : nullptr;
}

template <class Work, class IfEnded>
[[gnu::noinline]] auto AsStranger(const Cell& cell, const Work& work, const IfEnded& if_ended) {
  const auto lock = Visit::AdmitStranger();
  const CellTable* table = CellTable::Of(cell);
  if (table == nullptr) return if_ended();
  const Visit visit(Collector::Of(table->Pools()).GetHeap());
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

CellTable& TableFor(Heap& heap, CellKind kind) {
  return kind == CellKind::kRoot ? heap.roots : kind == CellKind::kPin ? heap.pins : heap.weak;
}

// Gives `old` if it can hold the target, and otherwise a new cell.
Cell* Assign(const Mutator& member, Cell* old, CellKind kind, Word bits) {
  Heap& heap = member.GetHeap();
  const HeapGuard guard(heap.lock);
  bits = kind == CellKind::kWeak ? heap.Refresh(bits) : HandOut(member, bits);
  CellTable& table = TableFor(heap, kind);
  Cell* cell = old != nullptr && RunningMember(*old) == &member ? old : table.Allocate();
  if (cell == nullptr) return nullptr;
  table.Assign(*cell, bits);
  if (kind == CellKind::kPin && HasTarget(bits)) Pin(heap.TargetOf(bits));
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
      Arena::ChunkOf(address).owner != &DefaultCollector().GetHeap().pools) {
    ReportOutsider(Mutator::Around(address));
  }
  return Self();
}

// Between the end of marking and the clearing of the weak cells, one may still name the dead.
[[gnu::always_inline]] inline bool HasExpired(const Mutator& member, const Cell& cell) {
  const Word bits = cell.Bits();
  if (!HasTarget(bits)) return true;
  const Heap& heap = member.GetHeap();
  const Accessor& target = heap.TargetOf(bits);
  return target.Has(Accessor::kExpired | Accessor::kFailed) ||
         (heap.phase.load(std::memory_order_relaxed) == Phase::kWeak && heap.epoch.IsDead(target));
}

}  // namespace

Cell* AssignCell(Cell* cell, CellKind kind, Word bits) noexcept {
  const Mutator& member = HasTarget(bits) ? MemberFor(bits) : Self();
  if (HasTarget(bits)) CheckedTarget(member, bits);
  return Replace(cell, Assign(member, cell, kind, bits));
}

Cell* CopyCell(Cell* cell, CellKind kind, const Cell* original) noexcept {
  const auto copy = [&](const Mutator& member) {
    return Assign(member, cell, kind, original->Bits());
  };
  // It has no target then, so any heap can hold the copy.
  const auto copy_from_ended_heap = [&] {
    return copy(Visit(static_cast<Collector&>(GetCollector()).GetHeap()).Self());
  };
  return Replace(cell, AsMember(*original, copy, copy_from_ended_heap));
}

void ReleaseCell(Cell* cell) noexcept {
  const auto release = [&](const Mutator& member) {
    const HeapGuard guard(member.GetHeap().lock);
    CellTable::Release(*cell);
  };
  AsMember(*cell, release, [&] { CellTable::Release(*cell); });
}

Slot ReadRoot(const Cell* cell) noexcept {
  if (const Word bits = cell->Bits(); !HasTarget(bits)) return {bits};
  const Mutator& member = ReaderOf(*cell);
  return Stamped(member, Forward(cell->Bits()));
}

bool IsExpired(const Cell* cell) noexcept {
  const auto test = [&](const Mutator& member) { return HasExpired(member, *cell); };
  return !HasTarget(cell->Bits()) || AsMember(*cell, test, [] { return true; });
}

// The target is shaded, since the program may borrow from it and keep no pointer to it.
Slot LockWeak(const Cell* cell) noexcept {
  if (!HasTarget(cell->Bits())) return {};
  const Mutator& member = ReaderOf(*cell);
  if (HasExpired(member, *cell)) return {};
  Heap& heap = member.GetHeap();
  const Word bits = Forward(cell->Bits());
  if (!heap.epoch.IsMarking() || heap.epoch.IsKept(BlockOf(bits).Begin()))
    return Stamped(member, bits);
  const HeapGuard guard(heap.lock);
  return Stamped(member, HandOut(member, bits));
}

}  // namespace Memory::Detail
