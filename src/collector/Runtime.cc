// The slow paths behind the public headers' inline code.

#include "memory/Runtime.h"

#include <string>

#include "collector/Collector.h"

namespace Memory::Detail {

using Internal::Accessor;
using Internal::Address;
using Internal::AddressOf;
using Internal::BlockOf;
using Internal::CellTable;
using Internal::Collector;
using Internal::Fatal;
using Internal::Heap;

#if MEMORY_CHECKED
inline namespace LibraryBuiltWithMemoryChecked1 {
#else
inline namespace LibraryBuiltWithMemoryChecked0 {
#endif
constinit thread_local ThreadState thread_state;
const char kBuild = 0;
}  // namespace

namespace {

Collector* FindOwner(Address address) {
  const Internal::PoolManager* owner =
      Internal::Arena::SlotOf(address).owner.load(std::memory_order_relaxed);
  return Collector::Find([&](Collector& collector) { return &collector.GetHeap().pools == owner; });
}

[[noreturn]] void ReportForeignPointer() {
  Fatal(
      {"a pointer was used after its ScopedHeap ended, or on a thread that does not own its "
       "heap."});
}

Collector& OwnerOf(Word bits) {
  Collector* owner = FindOwner(AddressOf(bits));
  if (owner == nullptr) ReportForeignPointer();
  return *owner;
}

Slot Stamped([[maybe_unused]] Collector& owner, Word bits) {
#if MEMORY_CHECKED
  return {bits, owner.GetHeap().sightings.Epoch()};
#else
  return {bits};
#endif
}

// While a cycle is marking, the program is only ever given pointers to marked objects.
Slot HandOut(Collector& owner, Word& bits) {
  if (owner.GetHeap().pools.IsMarking()) {
    owner.GetCycle().GetMarker().Shade(bits);
  } else {
    bits = owner.GetHeap().Refresh(bits);
  }
  return Stamped(owner, bits);
}

void* PayloadOf(Accessor* block) {
  return block != nullptr ? reinterpret_cast<void*>(block->Payload()) : nullptr;
}

Word PointerInto(const Accessor& object, const void* subobject) {
  return WithAddress(object.Payload(), reinterpret_cast<Address>(subobject));
}

// The program may have copied a pinned object's raw address to the stack, past every barrier, so a
// pin that ends while a cycle is marking must still mark its target.
void EndPin(Cell& cell) {
  if (!HasTarget(cell.bits) || CellTable::Of(cell)->Kind() != CellKind::kPin) return;
  if (Collector* owner = FindOwner(AddressOf(cell.bits))) HandOut(*owner, cell.bits);
}

CellTable& TableFor(Heap& heap, CellKind kind, Word bits) {
  if (kind == CellKind::kRoot) return heap.roots;
  if (kind == CellKind::kWeak) return heap.weak;
  const bool has_pointers = HasTarget(bits) && BlockOf(bits).Type().info->traits.holds_pointers;
  return has_pointers ? heap.open_pins : heap.pins;
}

}  // namespace

void* AllocateObject(const TypeInfo& type) {
  return PayloadOf(Collector::Current().Allocate(type, false, 0));
}

ArrayPrefix* AllocateArray(const TypeInfo& element, std::size_t capacity) {
  return static_cast<ArrayPrefix*>(
      PayloadOf(Collector::Current().Allocate(element, true, capacity)));
}

void AbandonBlock(void* payload) noexcept {
  Collector::Current().Abandon(Accessor::OfPayload(payload));
}

void CallOutOfMemoryHandler() {
  if (auto* handler = Collector::Current().GetOptions().out_of_memory) handler();
  Fatal(
      {"out of memory, with exceptions off. Raise Options::heap_limit, or set "
       "Options::out_of_memory to a function that does not return."});
}

Word FollowMarkers(Word bits) noexcept { return Internal::Forward(bits); }

Word OpenObject(Word bits) noexcept {
  Collector& owner = OwnerOf(bits);
  bits = Internal::Forward(bits);
  Accessor& object = BlockOf(bits);
  if (object.IsFailed()) return 0;
  if (owner.GetHeap().pools.IsMarking()) owner.GetCycle().GetMarker().Open(object);
  return bits;
}

void OpenElement(ArrayPrefix* array, std::size_t index) noexcept {
  Collector& owner = OwnerOf(reinterpret_cast<Word>(array));
  if (owner.GetHeap().pools.IsMarking()) {
    owner.GetCycle().GetMarker().OpenElement(Accessor::OfPayload(array), index);
  }
}

#if MEMORY_CHECKED
void CheckSeen(const Slot& slot, std::string_view target_type) noexcept {
  Collector* issuer = Collector::Find(
      [&](Collector& collector) { return collector.GetHeap().sightings.Issued(slot.epoch); });
  if (issuer == nullptr) ReportForeignPointer();
  issuer->GetHeap().sightings.CheckUse(slot, target_type);
}

void CheckCaptures(const void* closure, std::size_t size) noexcept {
  Heap& heap = OwnerOf(reinterpret_cast<Word>(closure)).GetHeap();
  const auto is_gone = [&](Address address) {
    if (!Internal::Arena::Contains(address)) return false;
    const auto* owner = Internal::Arena::SlotOf(address).owner.load(std::memory_order_relaxed);
    if (owner != &heap.pools) return owner == nullptr;
    const Accessor* block = heap.pools.FindBlock(address);
    return block == nullptr || !block->IsObject() || heap.pools.IsDead(*block);
  };
  const std::span words(static_cast<const Word*>(closure), size / sizeof(Word));
  for (std::size_t at = 0; at < words.size(); ++at) {
    // A captured ObjectPtr is followed by its epoch, and has a check of its own.
    if (at + 1 < words.size() && heap.sightings.Epochs().Contains(words[at + 1])) continue;
    if (!is_gone(words[at]) || !is_gone(words[at] - 1)) continue;
    Fatal(
        {"a Function captured a raw pointer, such as `this`, to a managed object that has since "
         "moved or died. Use Bind with an ObjectPtr, such as PtrFromThis(this)."});
  }
}
#endif

void ReportBadIndex(std::size_t index, std::size_t size) noexcept {
  Fatal({"index ", std::to_string(index), " is outside an array of size ", std::to_string(size),
         "."});
}

void ReportEmptyFunction() noexcept { Fatal({"an empty Function was called."}); }

Slot Refresh(Slot slot) noexcept {
  Collector& owner = OwnerOf(slot.bits);
  return Stamped(owner, owner.GetHeap().Refresh(slot.bits));
}

std::uint64_t LookUpIdentity(Word bits) noexcept {
  if (!HasTarget(bits)) return bits & ~kDeadBit;
  Heap& heap = OwnerOf(bits).GetHeap();
  return heap.SerialOf(heap.TargetOf(bits));
}

bool NameOneObject(Word left, Word right) noexcept {
  if (left == 0 || right == 0) return false;
  if (HasTarget(left) && HasTarget(right)) {
    return &BlockOf(left).Current() == &BlockOf(right).Current();
  }
  // One has been nulled already, and the other may be about to be.
  const auto dead_form = [](Word bits) {
    return HasTarget(bits) ? kDeadBit | BlockOf(bits).Current().Serial() : bits;
  };
  return dead_form(left) == dead_form(right);
}

Slot CastPointer(Slot slot, const TypeInfo& wanted) noexcept {
  if (!HasTarget(slot.bits)) return {};
  slot = Refresh(slot);
  if (!HasTarget(slot.bits)) return {};
  const Accessor& object = BlockOf(slot.bits);
  if (object.Type().is_array) return {};
  const void* found = object.Type().info->FindSubobject(object.Element(0), wanted);
  slot.bits = found != nullptr ? PointerInto(object, found) : 0;
  return slot;
}

Slot PointerTo(const void* subobject) noexcept {
  const auto address = reinterpret_cast<Address>(subobject);
  Collector* owner = Internal::Arena::Contains(address) ? FindOwner(address) : nullptr;
  if (owner == nullptr) return {};
  Heap& heap = owner->GetHeap();
  const Accessor* object = heap.pools.FindBlock(address);
  if (object == nullptr || !object->IsObject() || object == heap.shell) return {};
  if (heap.pools.IsDead(*object)) return {};
  Word bits = PointerInto(*object, subobject);
  return HandOut(*owner, bits);
}

void ExpireObject(Word bits) noexcept {
  if (HasTarget(bits)) OwnerOf(bits).GetHeap().TargetOf(bits).Set(Accessor::kExpired);
}

Cell* AssignCell(Cell* cell, CellKind kind, Word bits) noexcept {
  Collector& owner = HasTarget(bits) ? OwnerOf(bits) : Collector::Current();
  Heap& heap = owner.GetHeap();
  if (kind == CellKind::kWeak) {
    bits = heap.Refresh(bits);
  } else {
    HandOut(owner, bits);
  }

  if (cell != nullptr) EndPin(*cell);
  CellTable& table = TableFor(heap, kind, bits);
  if (cell == nullptr || CellTable::Of(*cell) != &table) {
    Cell* replacement = table.Allocate();
    if (replacement == nullptr) return nullptr;
    if (cell != nullptr) CellTable::Release(*cell);
    cell = replacement;
  }
  cell->bits = bits;
  if (kind == CellKind::kPin && HasTarget(bits)) heap.TargetOf(bits).Set(Accessor::kPinned);
  return cell;
}

void ReleaseCell(Cell* cell) noexcept {
  EndPin(*cell);
  CellTable::Release(*cell);
}

Slot ReadRoot(Cell* cell) noexcept {
  if (!HasTarget(cell->bits)) return {cell->bits};
  return HandOut(OwnerOf(cell->bits), cell->bits);
}

bool IsExpired(Cell* cell) noexcept {
  if (!HasTarget(cell->bits)) return true;
  Heap& heap = OwnerOf(cell->bits).GetHeap();
  const Accessor& target = heap.TargetOf(cell->bits);
  return heap.pools.IsDead(target) || target.Has(Accessor::kExpired);
}

Slot LockWeak(Cell* cell) noexcept { return IsExpired(cell) ? Slot{} : ReadRoot(cell); }

}  // namespace Memory::Detail
