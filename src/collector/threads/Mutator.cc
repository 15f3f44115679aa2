#include "collector/threads/Mutator.h"

#include "collector/Collector.h"

namespace Memory::Internal {

using Detail::thread_state;

constinit thread_local Mutator* Mutator::innermost = nullptr;

Mutator::Mutator(Collector& collector, std::string_view name)
    : collector_(collector),
      pools_(collector.GetHeap().pools),
      outer_(innermost),
      member_(thread_state.stop_requested, name) {
  if (outer_ != nullptr) {
    if (!outer_->blocked_) outer_->HandIn();
    outer_safe_points_off_ = std::exchange(thread_state.safe_points_off, 0);
  }
  collector_.GetHandshake().Join(member_);
  innermost = this;
  Publish();
}

Mutator::~Mutator() {
  if (innermost != this || blocked_) {
    Fatal({"a ScopedHeap or ThreadScope must end on its own thread, after the scopes inside it."});
  }
  HandIn();
  collector_.GetHandshake().Leave(member_);
  innermost = outer_;
  if (outer_ != nullptr) thread_state.safe_points_off = outer_safe_points_off_;
  Publish();
}

void Mutator::HandInOpened() {
  if (opened_count_ == 0) return;
  const std::lock_guard lock(pools_.Lock());
  for (Accessor* object : std::span(opened_).first(std::exchange(opened_count_, 0))) {
    collector_.GetHeap().open_log.Add(*object);
  }
}

// Leaves nothing of the heap's in this thread's hands.
void Mutator::HandIn() {
  HandInOpened();
  const std::lock_guard lock(pools_.Lock());
  pools_.RetireRegions();
}

bool Mutator::Block(Address lowest) {
  // First, since a thread's stack can end in its thread-locals, where a cursor names its last
  // object.
  HandIn();
  if (!parked_.Capture(injected, lowest)) return false;
  {
    const std::lock_guard lock(pools_.Lock());
    collector_.GetCycle().GetStack().Add(parked_);
  }
  blocked_ = true;
  Publish();
  collector_.GetHandshake().Block(member_);
  return true;
}

void Mutator::Unblock() {
  collector_.GetHandshake().Unblock(member_);
  {
    const std::lock_guard lock(pools_.Lock());
    collector_.GetCycle().GetStack().Remove(parked_);
  }
  blocked_ = false;
  Publish();
}

bool Mutator::BlockAll(Address lowest) {
  if (innermost == nullptr || innermost->blocked_ || thread_state.safe_points_off != 0)
    return false;
  // Before blocking, so that no request is lost: a later stop finds this thread blocked, or asks
  // again.
  thread_state.stop_requested.exchange(false);
  for (Mutator* mutator = innermost; mutator != nullptr; mutator = mutator->outer_) {
    if (mutator->blocked_ || !mutator->Block(lowest)) break;
    mutator->blocked_with_ = innermost;
    if (mutator->outer_safe_points_off_ != 0) break;
  }
  return innermost->blocked_;
}

void Mutator::UnblockAll() {
  for (Mutator* mutator = innermost; mutator != nullptr; mutator = mutator->outer_) {
    if (mutator->blocked_ && mutator->blocked_with_ == innermost) mutator->Unblock();
  }
}

void Mutator::Publish() {
  const bool has_heap = innermost != nullptr && !innermost->blocked_;
  const HeapView own = has_heap ? innermost->collector_.View() : HeapView{};
  // An outer heap's open bit may be the other one, which matters only while that heap is marking.
  bool outer_is_busy = false;
  bool has_markers = own.has_markers;
  for (Mutator* outer = has_heap ? innermost->outer_ : nullptr; outer != nullptr;
       outer = outer->outer_) {
    const HeapView view = outer->blocked_ ? HeapView{} : outer->collector_.View();
    outer_is_busy |= view.marking;
    has_markers |= view.has_markers;
  }
  thread_state.open_bit = outer_is_busy ? 0 : own.open_bit;
  thread_state.birth_bits = own.birth_bits;
  thread_state.largest_small_block = has_heap ? innermost->pools_.LargestSmallBlock() : 0;
  thread_state.epoch = own.epoch;
  thread_state.roots_are_plain = !own.marking && !outer_is_busy;
  thread_state.no_markers = !has_markers;
}

bool Mutator::MaySkipStep() {
  const auto count = [](Space space) { return thread_state.regions[IndexOf(space)].objects; };
  const std::size_t objects = count(Space::kMovable) + count(Space::kFixed);
  if (steps_to_skip_ == 0 || objects == std::exchange(objects_at_last_step_, objects) ||
      count(Space::kMovableWithDestructor) + count(Space::kFixedWithDestructor) != 0) {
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

Visit::Visit(Collector& collector) : self_(Mutator::Of(&collector.GetHeap().pools)) {
  if (self_ == nullptr) {
    self_ = new Mutator(collector, {});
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
