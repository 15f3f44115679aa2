#include "memory/Threads.h"

#include <new>

#include "collector/control/DefaultHeap.h"
#include "collector/stacks/FiberTable.h"

namespace Memory {
namespace {

using Internal::Address;
using Internal::CallWithRegistersOnStack;
using Internal::Collector;
using Internal::Fatal;
using Internal::FiberTable;
using Internal::Mutator;
using Internal::ParkedStack;

void Discard(ParkedStack* parked) {
  if (parked == nullptr) return;
  if (parked->heap != nullptr) {
    Internal::SharedHeap& heap = static_cast<Collector*>(parked->heap)->GetHeap();
    const Internal::Visit visit(heap);
    const Internal::HeapGuard guard(heap.lock);
    heap.stacks.Remove(*parked);
  }
  delete parked;
}

}  // namespace

ThreadScope::ThreadScope(std::string_view name) : ThreadScope(GetCollector(), name) {}

ThreadScope::ThreadScope(ICollector& collector, std::string_view name) {
  Internal::SharedHeap& heap = static_cast<Collector&>(collector).GetHeap();
  const Mutator* self = Mutator::Of(&heap.pools);
  if (self == nullptr) {
    Internal::NoteThreadScope(collector);
    joined_ = new Mutator(heap, name);
  } else if (self != Mutator::Innermost()) {
    Fatal({"a ThreadScope names a heap that this thread has left for an inner one."});
  } else if (self->IsBlocked()) {
    Mutator::UnblockAll();
    woke_ = true;
  }
}

ThreadScope::~ThreadScope() {
  delete joined_;
  if (woke_) Internal::WithRegistersOnStack([](Address lowest) { Mutator::BlockAll(lowest); });
}

BlockingScope::BlockingScope() {
  CallWithRegistersOnStack(&blocked_, 0, [](void* blocked, std::uint64_t, Address lowest) {
    Collector::StressSafePoint(lowest);
    *static_cast<bool*>(blocked) = Mutator::BlockAll(lowest);
  });
}

BlockingScope::~BlockingScope() {
  if (blocked_) Mutator::UnblockAll();
}

void Detail::ReachSafePoint() noexcept {
  CallWithRegistersOnStack(nullptr, 0, [](void*, std::uint64_t, Address lowest) {
    Mutator::AnswerStopRequest(lowest);
    if (!thread_state.watches_safe_points || Mutator::PutsOffSafePoints()) return;
    Mutator::RequireSafePointsAllowed();
    Collector::StressSafePoint(lowest);
    Mutator::Publish();  // A NoSafePointScope leaves it to this to stop watching.
  });
}

FiberStack::FiberStack(const void* lowest, std::size_t size) : lowest_(lowest) {
  const auto low = reinterpret_cast<Address>(lowest);
  FiberTable::Add({low, low + size});
}

FiberStack::~FiberStack() { Discard(FiberTable::Remove(reinterpret_cast<Address>(lowest_))); }

bool FiberSwitch::Park() {
  const Mutator* self = Mutator::Innermost();
  if (self == nullptr) return true;
  if (self->IsBlocked() || Mutator::PutsOffSafePoints()) {
    Fatal(
        {"a fiber cannot be parked inside a BlockingScope, or a managed constructor or "
         "destructor."});
  }
  Mutator::RequireSafePointsAllowed();
  parked_ = new (std::nothrow) ParkedStack;
  bool captured = false;
  Internal::WithRegistersOnStack([&](Address lowest) {
    Collector::StressSafePoint(lowest);
    captured = parked_ != nullptr && parked_->Capture(self->injected, lowest);
  });
  if (!captured) {
    delete parked_;
    return false;
  }
  parked_->heap = &Collector::Of(*self);
  FiberTable::NoteParked(reinterpret_cast<Address>(__builtin_frame_address(0)), parked_);
  const Internal::HeapGuard guard(self->GetHeap().lock);
  self->GetHeap().stacks.Add(*parked_);
  return true;
}

FiberSwitch::~FiberSwitch() {
  FiberTable::NoteParked(reinterpret_cast<Address>(__builtin_frame_address(0)), nullptr);
  Discard(parked_);
}

}  // namespace Memory
