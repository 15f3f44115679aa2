#pragma once

#include "collector/control/Collector.h"

namespace Memory::Internal {

// Built on first use, and never destroyed.
Collector& DefaultCollector();
// After this, only the main thread may join the default heap just by using it.
void NoteThreadScope(const ICollector& joined);

[[noreturn]] void ReportBlocked();
Mutator& JoinDefaultHeapByUse();

// The calling thread's running membership. With none, it joins the default heap until it exits, if
// it is the first to do so, and is the main thread or has no ThreadScope before it.
inline Mutator& Self() {
  Mutator* self = Mutator::Innermost();
  return self != nullptr && !self->IsBlocked() ? *self : JoinDefaultHeapByUse();
}

}  // namespace Memory::Internal
