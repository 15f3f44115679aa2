// The slow paths of allocation, identity, casts and the checked build.

#include "memory/Runtime.h"

#include <string>

#include "collector/runtime/Owners.h"

namespace Memory::Internal {

void ReportForeignPointer(const Mutator* member) {
  if (member != nullptr) ReportBlocked();
  Fatal(
      {"a pointer was used after its ScopedHeap ended, or on a thread that has not joined its "
       "heap. This is ",
       ThreadName({}).Describe(), "; a Memory::ThreadScope joins it."});
}

}  // namespace Memory::Internal

namespace Memory::Detail {

#if MEMORY_CHECKED
inline namespace LibraryBuiltWithMemoryChecked1 {
#else
inline namespace LibraryBuiltWithMemoryChecked0 {
#endif
// Inline code names it only in assembly, which a link-time optimiser does not read.
[[gnu::used]] constinit thread_local ThreadState thread_state;
const char kBuild = 0;
}  // namespace

namespace {

using namespace Internal;  // NOLINT(google-build-using-namespace)

void* Allocate(const TypeInfo& type, bool is_array, std::size_t capacity) {
  Mutator& self = Collector::Self();
  self.NoteSlowAllocation();
  const Accessor* block = self.Pools().Allocate(TypeTable::IndexOf(type, is_array), capacity);
  if (block != nullptr) return reinterpret_cast<void*>(block->Payload());
  self.GetCollector().RequestCycle();
  return nullptr;
}

Word PointerInto(const Accessor& object, const void* subobject) {
  return WithAddress(object.Payload(), reinterpret_cast<Address>(subobject));
}

}  // namespace

void* AllocateObject(const TypeInfo& type) { return Allocate(type, false, 0); }

ArrayPrefix* AllocateArray(const TypeInfo& element, std::size_t capacity) {
  return static_cast<ArrayPrefix*>(Allocate(element, true, capacity));
}

void AbandonBlock(void* payload) noexcept {
  Accessor& block = Accessor::OfPayload(payload);
  const ManagedType& type = block.Type();
  if (type.is_array && type.info->destructor != nullptr) {
    type.info->destructor(block.Element(0), std::exchange(block.Array().size, 0));
  }
  Internal::Heap& heap = HeapOf(Collector::Self());
  const std::lock_guard lock(heap.pools.Lock());
  heap.SerialOf(block);
  heap.pools.Abandon(block);
}

void CallOutOfMemoryHandler() {
  if (auto* handler = GetCollector().GetOptions().out_of_memory) handler();
  Fatal(
      {"out of memory, with exceptions off. Raise Options::heap_limit, or set "
       "Options::out_of_memory to a function that does not return."});
}

#if MEMORY_CHECKED
void CheckSeen(const Slot& slot, std::string_view target_type) noexcept {
  const Mutator* issuer = Mutator::Find(
      [&](const Mutator& member) { return HeapOf(member).sightings.Issued(slot.epoch); });
  if (issuer == nullptr || issuer->IsBlocked()) ReportForeignPointer(issuer);
  HeapOf(*issuer).sightings.CheckUse(slot, target_type);
}

void CheckCaptures(const void* closure, std::size_t size) noexcept {
  Internal::Heap& heap = HeapOf(MemberFor(reinterpret_cast<Word>(closure)));
  const auto is_gone = [&](Address address) {
    if (!Arena::Contains(address)) return false;
    const std::lock_guard lock(heap.pools.Lock());
    const auto* owner = Arena::SlotOf(address).owner.load(std::memory_order_relaxed);
    if (owner != &heap.pools) return owner == nullptr;
    const Pool* pool = heap.pools.FindPool(address);
    if (pool == nullptr || heap.pools.IsFilledByAnotherThread(*pool)) return pool == nullptr;
    const Accessor& block = *heap.pools.FindBlock(address);
    return !block.IsObject() || heap.pools.IsDead(block);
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
  const Mutator& member = MemberFor(slot.bits);
  return Stamped(member, Internal::Refresh(member, slot.bits));
}

std::uint64_t LookUpIdentity(Word bits) noexcept {
  if (!HasTarget(bits)) return bits & ~kDeadBit;
  Internal::Heap& heap = HeapOf(MemberFor(bits));
  Accessor& target = heap.TargetOf(bits);
  if (const Word serial = target.Serial(); serial != 0) return serial;
  const std::lock_guard lock(heap.pools.Lock());
  return heap.SerialOf(target);
}

bool NameOneObject(Word left, Word right) noexcept {
  if (left == 0 || right == 0) return false;
  if (thread_state.open_bit == 0) {
    for (const Word bits : {left, right}) {
      if (HasTarget(bits)) MemberFor(bits);
    }
  }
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
  if (!Arena::Contains(address) ||
      Arena::SlotOf(address).owner.load(std::memory_order_relaxed) == nullptr) {
    return {};
  }
  const Mutator& member = MemberFor(address);
  Internal::Heap& heap = HeapOf(member);
  const std::lock_guard lock(heap.pools.Lock());
  const Accessor* object = heap.pools.FindBlock(address);
  if (object == nullptr || !object->IsObject() || object == heap.shell) return {};
  if (heap.pools.IsDead(*object)) return {};
  return Stamped(member, HandOut(member, PointerInto(*object, subobject)));
}

void ExpireObject(Word bits) noexcept {
  if (!HasTarget(bits)) return;
  const Internal::Heap& heap = HeapOf(MemberFor(bits));
  const std::lock_guard lock(heap.pools.Lock());
  heap.TargetOf(bits).Set(Accessor::kExpired);
}

}  // namespace Memory::Detail
