#include "memory/ScopedHeap.h"

#include "collector/runtime/Owners.h"

namespace Memory {

using Internal::Collector;
using Internal::Mutator;

ICollector& GetCollector() {
  const Mutator* self = Mutator::Innermost();
  return self != nullptr ? Collector::Of(*self) : Internal::DefaultCollector();
}

ScopedHeap::ScopedHeap(const Options& options) : ScopedHeap(new Collector(options, nullptr)) {}

ScopedHeap::ScopedHeap(const Options& options, const Tuning& tuning)
    : ScopedHeap(new Collector(options, &tuning)) {}

ScopedHeap::ScopedHeap(Collector* collector)
    : collector_(collector), owner_(new Mutator(collector->GetHeap(), {})) {}

ScopedHeap::~ScopedHeap() {
  collector_->End();
  delete owner_;
  const auto lock = Internal::Visit::ExcludeStrangers();
  delete collector_;
  Internal::NoteScopedHeapEnded();
}

}  // namespace Memory
