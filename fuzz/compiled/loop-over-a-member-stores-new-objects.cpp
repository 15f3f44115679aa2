// A generated program that failed. `testbed replay` compiles and runs it.
// compiler: g++
// flags: -O2 -DMEMORY_CHECKED=1
// program: P56
// input: 1
// stress: default
// failure: alarm
// difference: Memory: an ObjectPtr in C3 was written through a raw pointer that the collector could not see. Hold the object with a PinnedPtr, and step through an array only by [], iterators or data().
// group: damage+member-loop+pointer-store+optimised
#line 1
#include "models/compiled/runtime/Support.h"
using namespace Memory;
using namespace Support;
struct C3;

struct C3 {
  long id = NewId();
  std::vector<ObjectPtr<C3>> f21 = std::vector<ObjectPtr<C3>>(10);
  void Show() { ShowAll(id, f21); }
  MEMORY_REFLECT(C3, id, f21);
  MEMORY_MOVABLE(C3);
};
std::vector<RootPtr<C3>> g23; ROOT(g23);

PROGRAM(P56) {
  for (long n28 = 0; n28 < 14; ++n28) {
    g23.push_back(MakePtr<C3>());
  }
  for (auto& e29 : g23) {
    if (C3* p30 = e29.Get()) {
      for (auto& e31 : p30->f21) {
        Garbage(4300000);
        if (MayCollect()) Step();
        e31 = MakePtr<C3>();
      }
    }
  }
}
