#pragma once

#include "memory/ICollector.h"

namespace Memory {

struct Tuning;
namespace Internal {
class Collector;
class Mutator;
}  // namespace Internal

// A fresh collector for this thread. Its objects are destroyed when the scope ends, and roots
// that outlive it read null. Scopes nest; an object must not point into another heap.
class ScopedHeap {
 public:
  explicit ScopedHeap(const Options& options = {});
  ScopedHeap(const Options& options, const Tuning& tuning);  // See Inspector.h.
  ~ScopedHeap();
  ScopedHeap(const ScopedHeap&) = delete;
  ScopedHeap& operator=(const ScopedHeap&) = delete;

 private:
  friend class Inspector;

  explicit ScopedHeap(Internal::Collector* collector);

  Internal::Collector* collector_;
  Internal::Mutator* owner_;
};

}  // namespace Memory
