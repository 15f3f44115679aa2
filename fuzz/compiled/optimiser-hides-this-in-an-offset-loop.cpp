// A generated program that failed. `testbed replay` compiles and runs it.
// compiler: g++
// flags: -O3 -DMEMORY_CHECKED=0
// program: P154
// input: 1
// stress: collect,move,step,verify
// failure: output
// difference: the census read 0, and 141131 with no collection
// group: damage+offset-loop+optimised
#line 1
#include "models/compiled/runtime/Support.h"
using namespace Memory;
using namespace Support;
struct C4;

struct C4 {
  long id = Born();
  std::array<long, 8> f34{};
  ~C4() { Died(id);}
  void Show() { ShowAll(id, f34); }
  MEMORY_REFLECT(C4, id, f34);
  MEMORY_MOVABLE(C4);
  [[gnu::noinline]] void m148(long number);
};
std::vector<RootPtr<C4>> g35; ROOT(g35);

void C4::m148(long number) {
  for (long n149_first = Far(45), n149 = n149_first, n149_end = n149 + Opaque(this->f34.size()); n149 < n149_end; ++n149) {
    if (MayCollect()) Step(Micros(1000));
    this->f34[n149 - n149_first] = Slowly(n149);
  }
}

PROGRAM(P154) {
  g35.push_back(MakePtr<C4>());
  for (auto& e147 : g35) {
    if (!e147) continue;
    e147->m148(54);
  }
}
