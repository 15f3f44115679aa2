#include "memory/ScopedHeap.h"

#include "collector/Collector.h"

namespace Memory {

ICollector& GetCollector() { return Internal::Collector::Current(); }

ScopedHeap::ScopedHeap(const Options& options)
    : collector_(new Internal::Collector(options, nullptr)) {}

ScopedHeap::ScopedHeap(const Options& options, const Tuning& tuning)
    : collector_(new Internal::Collector(options, &tuning)) {}

ScopedHeap::~ScopedHeap() { delete collector_; }

}  // namespace Memory
