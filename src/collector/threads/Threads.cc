#include "memory/Threads.h"

#include <new>

#include "collector/Collector.h"
#include "collector/threads/FiberTable.h"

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
  if (Collector* heap = parked->heap) {
    const Internal::Visit visit(*heap);
    const std::lock_guard lock(heap->GetHeap().pools.Lock());
    heap->GetCycle().GetStack().Remove(*parked);
  }
  delete parked;
}

}  // namespace

ThreadScope::ThreadScope(std::string_view name) : ThreadScope(GetCollector(), name) {}

ThreadScope::ThreadScope(ICollector& collector, std::string_view name) {
  auto& heap = static_cast<Collector&>(collector);
  const Mutator* self = Mutator::Of(&heap.GetHeap().pools);
  if (self == nullptr) {
    heap.NoteThreadScope();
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
    *static_cast<bool*>(blocked) = Mutator::BlockAll(lowest);
  });
}

BlockingScope::~BlockingScope() {
  if (blocked_) Mutator::UnblockAll();
}

void Detail::AnswerStopRequest() noexcept {
  CallWithRegistersOnStack(
      nullptr, 0, [](void*, std::uint64_t, Address lowest) { Mutator::AnswerStopRequest(lowest); });
}

FiberStack::FiberStack(const void* lowest, std::size_t size) : lowest_(lowest) {
  const auto low = reinterpret_cast<Address>(lowest);
  FiberTable::Add({low, low + size});
}

FiberStack::~FiberStack() { Discard(FiberTable::Remove(reinterpret_cast<Address>(lowest_))); }

bool FiberSwitch::Park() {
  const Mutator* self = Mutator::Innermost();
  if (self == nullptr) return true;
  if (self->IsBlocked() || Detail::thread_state.safe_points_off != 0) {
    Fatal(
        {"a fiber cannot be parked inside a BlockingScope, or a managed constructor or "
         "destructor."});
  }
  parked_ = new (std::nothrow) ParkedStack;
  bool captured = false;
  Internal::WithRegistersOnStack([&](Address lowest) {
    captured = parked_ != nullptr && parked_->Capture(self->injected, lowest);
  });
  if (!captured) {
    delete parked_;
    return false;
  }
  parked_->heap = &self->GetCollector();
  FiberTable::NoteParked(reinterpret_cast<Address>(__builtin_frame_address(0)), parked_);
  const std::lock_guard lock(self->Pools().Lock());
  parked_->heap->GetCycle().GetStack().Add(*parked_);
  return true;
}

FiberSwitch::~FiberSwitch() {
  FiberTable::NoteParked(reinterpret_cast<Address>(__builtin_frame_address(0)), nullptr);
  Discard(parked_);
}

}  // namespace Memory
