// Uses the default heap before main and after it, for GlobalRootsTest.cc.

#include <cstdio>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {

extern RootPtr<Link> filled_from_elsewhere;

namespace {

// Built before the collector, and so destroyed after everything else.
struct EarlyAndLate {
  EarlyAndLate() {
    held = MakePtr<Link>(4);
    filled_from_elsewhere = MakePtr<Link>(1, MakePtr<Link>(2));
    Collect({.move_all = true});
  }
  ~EarlyAndLate() {
    held->next = MakePtr<Link>(5);
    Collect({.move_all = true});
    // In one link order that root has been destroyed by now, and must read null.
    if (filled_from_elsewhere && filled_from_elsewhere->value != 1) return;
    std::fprintf(stderr, "after main: %d %d\n", held->value, held->next->value);
  }

  RootPtr<Link> held;
} early_and_late;

}  // namespace
}  // namespace Memory::Testing
