// The slow paths of RootPtr, PinnedPtr and WeakPtr. Copying, testing and dropping one work on any
// thread.

#include "collector/Owners.h"
#include "memory/Runtime.h"

namespace Memory::Detail {
namespace {

using namespace Internal;  // NOLINT(google-build-using-namespace)

// Runs `work(member)` as a running member of the table's heap.
template <class Work>
[[gnu::always_inline]] inline auto AsMember(const CellTable& table, const Work& work) {
  const Mutator* member = Mutator::Of(&table.Pools());
  if (member != nullptr && !member->IsBlocked()) [[likely]]
    return work(*member);
  const Visit visit(static_cast<Collector&>(table.Pools().Owner()));
  return work(visit.Self());
}

// The program may have copied a pinned object's raw address to the stack, past every barrier, so a
// pin that ends while a cycle is marking must still mark its target.
void EndPin(const Mutator& member, const Cell& cell) {
  if (member.Pools().IsMarking() && CellTable::Of(cell)->Kind() == CellKind::kPin) {
    HandOut(member, cell.Bits());
  }
}

CellTable& TableFor(Internal::Heap& heap, CellKind kind, Word bits) {
  if (kind == CellKind::kRoot) return heap.roots;
  if (kind == CellKind::kWeak) return heap.weak;
  return HasTarget(bits) && BlockOf(bits).Type().holds_pointers ? heap.open_pins : heap.pins;
}

Cell* Assign(const Mutator& member, Cell* old, CellKind kind, Word bits) {
  Internal::Heap& heap = HeapOf(member);
  Cell* cell = old;
  {
    const std::lock_guard lock(heap.pools.Lock());
    bits = kind == CellKind::kWeak ? heap.Refresh(bits) : HandOut(member, bits);
    CellTable& table = TableFor(heap, kind, bits);
    if (old != nullptr && CellTable::Of(*old) == &table) {
      EndPin(member, *old);
    } else {
      cell = table.Allocate();
      if (cell == nullptr) return nullptr;
    }
    table.Assign(*cell, bits);
    if (kind == CellKind::kPin && HasTarget(bits)) heap.TargetOf(bits).Set(Accessor::kPinned);
  }
  if (old != nullptr && old != cell) ReleaseCell(old);
  return cell;
}

// The thread that reads a root first may be the default heap's first user.
const Mutator& ReaderOf(const CellTable& table) {
  const Mutator* member = Mutator::Of(&table.Pools());
  if (member != nullptr && !member->IsBlocked()) [[likely]]
    return *member;
  if (Mutator::Innermost() != nullptr || &table.Pools().Owner() != &Collector::Default()) {
    ReportForeignPointer(member);
  }
  return Collector::Self();
}

Slot Read(const Mutator& member, const Cell& cell) {
  const Word bits = cell.Bits();
  if (!HasTarget(bits)) return {bits};
  if (!member.Pools().IsMarking()) return Stamped(member, Internal::Refresh(member, bits));
  const std::lock_guard lock(member.Pools().Lock());
  return Stamped(member, HandOut(member, bits));
}

bool HasExpired(const Mutator& member, const Cell& cell) {
  const Word bits = cell.Bits();
  if (!HasTarget(bits)) return true;
  const Accessor& target = HeapOf(member).TargetOf(bits);
  return member.Pools().IsDead(target) || target.Has(Accessor::kExpired);
}

}  // namespace

Cell* AssignCell(Cell* cell, CellKind kind, Word bits) noexcept {
  return Assign(HasTarget(bits) ? MemberFor(bits) : Collector::Self(), cell, kind, bits);
}

Cell* CopyCell(Cell* cell, CellKind kind, const Cell* original) noexcept {
  const auto copy = [&](const Mutator& member) {
    return Assign(member, cell, kind, original->Bits());
  };
  if (const CellTable* table = CellTable::Of(*original)) return AsMember(*table, copy);
  // Its heap has ended, so it has no target, and any heap can hold the copy.
  return AsMember(static_cast<Collector&>(GetCollector()).GetHeap().roots, copy);
}

void ReleaseCell(Cell* cell) noexcept {
  const CellTable* table = CellTable::Of(*cell);
  if (table == nullptr) return CellTable::Release(*cell);
  AsMember(*table, [&](const Mutator& member) {
    const std::lock_guard lock(member.Pools().Lock());
    EndPin(member, *cell);
    CellTable::Release(*cell);
  });
}

Slot ReadRoot(const Cell* cell) noexcept {
  if (const Word bits = cell->Bits(); !HasTarget(bits)) return {bits};
  return Read(ReaderOf(*CellTable::Of(*cell)), *cell);
}

bool IsExpired(const Cell* cell) noexcept {
  return !HasTarget(cell->Bits()) || AsMember(*CellTable::Of(*cell), [&](const Mutator& member) {
    return HasExpired(member, *cell);
  });
}

Slot LockWeak(const Cell* cell) noexcept {
  if (!HasTarget(cell->Bits())) return {};
  const Mutator& member = ReaderOf(*CellTable::Of(*cell));
  return HasExpired(member, *cell) ? Slot{} : Read(member, *cell);
}

}  // namespace Memory::Detail
