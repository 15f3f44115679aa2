#include "memory/ScopedHeap.h"

#include "collector/Collector.h"

namespace Memory {

using Internal::Collector;
using Internal::Mutator;

ICollector& GetCollector() {
  const Mutator* self = Mutator::Innermost();
  return self != nullptr ? self->GetCollector() : Collector::Default();
}

ScopedHeap::ScopedHeap(const Options& options) : ScopedHeap(new Collector(options, nullptr)) {}

ScopedHeap::ScopedHeap(const Options& options, const Tuning& tuning)
    : ScopedHeap(new Collector(options, &tuning)) {}

ScopedHeap::ScopedHeap(Collector* collector)
    : collector_(collector), owner_(new Mutator(*collector, {})) {}

ScopedHeap::~ScopedHeap() {
  collector_->End();
  delete owner_;
  const auto lock = Internal::Visit::ExcludeStrangers();
  delete collector_;
}

}  // namespace Memory
