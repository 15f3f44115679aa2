// The slow half of the access barrier.

#include "collector/runtime/Owners.h"
#include "memory/Runtime.h"

namespace Memory::Detail {
namespace {

using namespace Internal;  // NOLINT(google-build-using-namespace)

// Outside marking, opening is only a flag and a log entry, and needs no lock.
void OpenWhole(Mutator& member, Accessor& object) {
  const PoolManager& pools = member.Pools();
  if (object.Has(pools.OpenBit())) return;
  if (kChecked || pools.IsMarking()) {
    const std::lock_guard lock(pools.Lock());
    member.GetCollector().GetCycle().GetOpener().Open(object);
  } else {
    object.Set(pools.OpenBit());
    member.NoteOpened(object);
  }
}

[[gnu::noinline]] Word OpenClosed(Word bits) {
  Mutator& member = MemberFor(bits);
  bits = Forward(bits);
  Accessor& object = BlockOf(bits);
  if (object.IsFailed()) return 0;
  // Other threads reach such an array's elements with no barrier, so only a pause may trace them.
  if (object.Type().holds_pointers || !object.Type().is_array) OpenWhole(member, object);
  return AddressOf(bits);
}

}  // namespace

Word FollowMarkers(Word bits) noexcept { return Forward(bits); }

Word ResolveArray(Word bits) noexcept {
  MemberFor(bits);
  return Forward(bits);
}

Word OpenObject(Word bits) noexcept {
  if (!HasTarget(bits)) return 0;
  // A pointer to a later base comes here every time.
  const bool open = OffsetOf(bits) != kFarOffset &&
                    (HeaderBefore(AddressOf(bits) - OffsetOf(bits)) & thread_state.open_bit) != 0;
  return open ? AddressOf(bits) : OpenClosed(bits);
}

void* OpenErased(Word bits) noexcept {
  auto* const address = reinterpret_cast<void*>(OpenObject(bits));
  if (address == nullptr || OffsetOf(bits) != 0) return address;
  Accessor& block = Accessor::OfPayload(address);
  if (!block.Type().is_array) return address;
  if (block.Type().holds_pointers) NoteExposed(&block.Array());
  return block.Element(0);
}

void OpenElement(ArrayPrefix* array, std::size_t index) noexcept {
  Mutator& member = MemberFor(reinterpret_cast<Word>(array));
  Accessor& block = Accessor::OfPayload(array);
  const Slices slices(block);
  if (!slices) return OpenWhole(member, block);
  const PoolManager& pools = member.Pools();
  if (!pools.IsMarking() && slices.IsDirty(slices.Holding(index)) &&
      slices.GetPool().opened_in.load(std::memory_order_relaxed) == pools.Epoch()) {
    return;
  }
  const std::lock_guard lock(pools.Lock());
  member.GetCollector().GetCycle().GetOpener().OpenElement(block, index);
}

void OpenRange(ArrayPrefix* array, std::size_t first, std::size_t end) noexcept {
  const std::size_t length = Slices(Accessor::OfPayload(array)).Length();
  if (length == 0) return OpenElement(array, first);
  for (std::size_t index = first / length * length; index < end; index += length) {
    OpenElement(array, index);
  }
}

void NoteExposed(ArrayPrefix* array) noexcept {
  std::atomic<bool>& exposed = Arena::SlotOf(Accessor::OfPayload(array).Begin()).exposed;
  if (!exposed.load(std::memory_order_relaxed)) exposed.store(true, std::memory_order_relaxed);
}

}  // namespace Memory::Detail
