#include "collector/control/DefaultHeap.h"

#include <new>

namespace Memory::Internal {
namespace {

alignas(Collector) constinit std::byte default_storage[sizeof(Collector)] = {};
constinit std::atomic<bool> default_has_had_scope = false;
constinit std::atomic<bool> default_has_first_user = false;
constinit Mutator* first_user = nullptr;

}  // namespace

Collector& DefaultCollector() {
  static Collector* const kDefault =
      ::new (static_cast<void*>(default_storage)) Collector({}, nullptr);
  return *kDefault;
}

void NoteThreadScope(const ICollector& joined) {
  if (static_cast<const void*>(&static_cast<const Collector&>(joined)) == default_storage) {
    default_has_had_scope.store(true, std::memory_order_relaxed);
  }
}

void ReportBlocked() {
  Fatal({"the heap was used inside a BlockingScope. End the scope first, or open a ThreadScope."});
}

Mutator& JoinDefaultHeapByUse() {
  if (Mutator::Innermost() != nullptr) ReportBlocked();
  if ((default_has_had_scope && !IsMainThread()) || default_has_first_user.exchange(true)) {
    Fatal({ThreadName({}).Describe(),
           " has not joined the heap. Give it a Memory::ThreadScope, or a ScopedHeap of its own."});
  }
  first_user = new Mutator(DefaultCollector().GetHeap(), {});
  AtThreadExit([] {
    delete std::exchange(first_user, nullptr);
    default_has_first_user = false;
  });
  return *first_user;
}

}  // namespace Memory::Internal
