// A generated program that failed. `testbed replay` compiles and runs it.
// compiler: clang
// flags: -O0 -DMEMORY_CHECKED=0
// program: P281
// input: 1
// stress: default
// failure: output
// difference: the census read 6510615555426900570, and 5 with no collection
// group: damage+kept-this+pointer-store
#line 1
#include "models/compiled/runtime/Support.h"
using namespace Memory;
using namespace Support;
struct C3;

struct C3 {
  long id = NewId();
  Vector<ObjectPtr<C3>> f20 = Vector<ObjectPtr<C3>>(4);
  void Show() { ShowAll(id, f20); }
  MEMORY_REFLECT(C3, id, f20);
  [[gnu::noinline]] void m277(long number);
};
std::vector<RootPtr<C3>> g22; ROOT(g22);

void C3::m277(long number) {
  Keep(this), Later([this] {
    Keep(this), Later([this] {
      Garbage(4300000);
      if (MayCollect()) Step();
      this->f20.push_back(MakePtr<C3>());
    });
  });
}

PROGRAM(P281) {
  for (long n259 = 0; n259 < 17; ++n259) {
    g22.push_back(MakePtr<C3>());
  }
  for (auto& e275 : g22) {
    e275->m277(Pick(1000, 60));
  }
  Fire();
  Fire();
}
