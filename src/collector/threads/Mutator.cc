#include "collector/threads/Mutator.h"

#include <algorithm>

namespace Memory::Internal {
namespace {

using Detail::thread_state;

// With no limit on its size, the main thread's stack is said to reach other mappings.
AddressRange CertainStack() {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  const AddressRange bounds = ThreadStackBounds();
  return {bounds.high - std::min(bounds.high - bounds.low, kMostBytes), bounds.high};
}

}  // namespace

constinit thread_local Mutator* Mutator::innermost = nullptr;

Mutator::Mutator(SharedHeap& heap, std::string_view name)
    : heap_(heap), outer_(innermost), member_(thread_state.stop_requested, name) {
  if (outer_ != nullptr && !outer_->blocked_) outer_->RetireRegions();
  if (thread_state.arena_size == 0) Arena::Describe(thread_state);
  heap_.handshake.Join(member_);
  innermost = this;
  Publish();
}

Mutator::~Mutator() {
  if (innermost != this || blocked_) {
    Fatal({"a ScopedHeap or ThreadScope must end on its own thread, after the scopes inside it."});
  }
  AbandonCallsAbove(0);
  RetireRegions();
  heap_.handshake.Leave(member_);
  innermost = outer_;
  Publish();
}

void Mutator::RetireRegions() {
  const HeapGuard guard(heap_.lock);
  heap_.pools.RetireRegions();
}

void Mutator::AbandonBlock(void* payload) {
  Accessor& block = Accessor::OfPayload(payload);
  const ManagedType& type = block.Type();
  if (type.is_array && type.info->destructor != nullptr) {
    type.info->destructor(block.Element(0), std::exchange(block.Array().size, 0));
  }
  const Mutator* member = Around(block.Begin());
  MEMORY_ASSERT(member != nullptr && !member->blocked_, "a block outlasted its builder's scope");
  Heap& heap = member->heap_;
  const HeapGuard guard(heap.lock);
  heap.SerialOf(block);
  heap.pools.Abandon(block);
}

void Mutator::AbandonCallsAbove(unsigned depth) {
  for (; thread_state.put_off_depth > depth; --thread_state.put_off_depth) {
    void* const unbuilt = PutOffCalls::InnermostUnbuilt();
    if (unbuilt == nullptr) continue;
    // The destructors of an array's elements may reach safe points, which must find this running.
    thread_state.put_off_calls[thread_state.put_off_depth - 1] = {};
    AbandonBlock(unbuilt);
  }
}

bool Mutator::PutsOffSafePoints() {
  while (thread_state.put_off_depth != 0 && PutOffCalls::InnermostWasLeft()) {
    AbandonCallsAbove(thread_state.put_off_depth - 1);
  }
  return thread_state.put_off_depth != 0;
}

void Mutator::RequireSafePointsAllowed() {
  if (thread_state.safe_points_forbidden == 0) return;
  Fatal({"a safe point was reached inside a NoSafePointScope. End the scope first."});
}

bool Mutator::Block(Address lowest) {
  MEMORY_ASSERT(!blocked_, "a thread was blocked twice");
  heap_.lock.AssertNotHeld();
  // First, since a thread's stack can end in its thread-locals, where a cursor names its last
  // object.
  RetireRegions();
  if (!parked_.Capture(injected, lowest)) return false;
  {
    const HeapGuard guard(heap_.lock);
    heap_.stacks.Add(parked_);
  }
  blocked_ = true;
  Publish();
  heap_.handshake.Block(member_);
  return true;
}

void Mutator::Unblock() {
  MEMORY_ASSERT(blocked_, "a running thread was woken");
  heap_.handshake.Unblock(member_);
  {
    const HeapGuard guard(heap_.lock);
    heap_.stacks.Remove(parked_);
  }
  blocked_ = false;
  Publish();
}

bool Mutator::BlockAll(Address lowest) {
  const Mutator* const self = innermost;
  if (self == nullptr || self->blocked_ || PutsOffSafePoints()) return false;
  RequireSafePointsAllowed();
  // Before blocking, so that no request is lost: a later stop finds this thread blocked, or asks
  // again.
  thread_state.stop_requested.exchange(false);
  for (Mutator* mutator = innermost; mutator != nullptr; mutator = mutator->outer_) {
    if (mutator->blocked_ || !mutator->Block(lowest)) break;
    mutator->blocked_with_ = innermost;
    if (mutator->put_off_calls_.InterruptsACall()) break;
  }
  return self->blocked_;
}

void Mutator::UnblockAll() {
  for (Mutator* mutator = innermost; mutator != nullptr; mutator = mutator->outer_) {
    if (mutator->blocked_ && mutator->blocked_with_ == innermost) mutator->Unblock();
  }
}

void Mutator::SetDestructorFrames(Address frame) {
  destructor_frames_ = frame;
  Publish();
}

HeapView Mutator::View() const {
  if (blocked_) return {};
  const HeapGuard guard(heap_.lock);
  HeapView view = heap_.view;
  if (IsDestroying()) view.card_bit = 0;
  return view;
}

void Mutator::Publish() {
  Mutator* const self = innermost;
  const bool has_heap = self != nullptr && !self->blocked_;
  HeapView view = has_heap ? self->View() : HeapView{};
  if (has_heap) self->stressed_ = view.stressed;
  AddressRange stack = self != nullptr ? CertainStack() : AddressRange{};
  for (const Mutator* member = self; member != nullptr; member = member->outer_) {
    if (member->IsDestroying()) {
      stack.high =
          stack.Contains(member->destructor_frames_) ? member->destructor_frames_ : stack.low;
    }
    if (!has_heap || member == self) continue;
    // The fast paths serve the outer heaps too, so they must fail whenever one of those needs it.
    const HeapView outer = member->View();
    view.access_mask =
        outer.access_mask != 0 && view.access_mask != 0 ? view.access_mask | outer.access_mask : 0;
    if (outer.card_bit == 0) view.card_bit = 0;
    view.has_stubs |= outer.has_stubs;
  }
  thread_state.access_mask = view.access_mask;
  thread_state.birth_bits = view.birth_bits;
  thread_state.stack_low = stack.low;
  thread_state.stack_size = stack.high - stack.low;
  thread_state.card_bit = view.card_bit;
  thread_state.no_stubs = !view.has_stubs;
  thread_state.has_outer_heap = self != nullptr && self->outer_ != nullptr;
  thread_state.watches_safe_points = view.stressed || thread_state.safe_points_forbidden != 0;
  thread_state.largest_small_block = has_heap ? self->heap_.pools.LargestSmallBlock() : 0;
  thread_state.empty_storage = self != nullptr ? self->heap_.EmptyStorage() : 0;
#if MEMORY_CHECKED
  thread_state.stamp = view.stamp;
  std::ranges::copy(view.oldest_stamps, thread_state.oldest_stamps);
#endif
}

bool Mutator::MaySkipStep() {
  std::size_t plain = 0;
  std::size_t owners = 0;
  for (std::size_t space = 1; space < Detail::kSpaceCount; ++space) {
    (space < kFirstSpaceWithDestructors ? plain : owners) += thread_state.regions[space].objects;
  }
  if (steps_to_skip_ == 0 || plain == std::exchange(objects_at_last_step_, plain) || owners != 0) {
    return false;
  }
  --steps_to_skip_;
  return true;
}

void Mutator::NoteFullStep() {
  constexpr unsigned kMostStepsSkipped = 31;
  steps_to_skip_ = kMostStepsSkipped;
  objects_at_last_step_ = 0;
}

std::shared_mutex& Visit::Door() {
  static std::shared_mutex door;
  static_assert(std::is_trivially_destructible_v<std::shared_mutex>,
                "Roots are dropped after main.");
  return door;
}

Visit::Visit(SharedHeap& heap) : self_(Mutator::Of(&heap.pools)) {
  if (self_ == nullptr) {
    self_ = new Mutator(heap, {});
    joined_ = true;
  } else if (self_->IsBlocked()) {
    self_->Unblock();
    woke_ = true;
  }
}

Visit::~Visit() {
  if (joined_) delete self_;
  if (woke_) WithRegistersOnStack([&](Address lowest) { self_->Block(lowest); });
}

}  // namespace Memory::Internal
