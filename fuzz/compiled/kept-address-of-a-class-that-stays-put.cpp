// A generated program that failed. `testbed replay` compiles and runs it.
// compiler: clang
// flags: -O0 -DMEMORY_CHECKED=0
// program: P52
// input: 1
// stress: collect,move,verify
// failure: output
// difference: a weak pointer to a reachable object reads null
// group: damage+kept-this
#line 1
#include "models/compiled/runtime/Support.h"
using namespace Memory;
using namespace Support;
struct C3;

struct C3 {
  long id = NewId();
  void Show() { ShowAll(id); }
  MEMORY_REFLECT(C3, id);
  [[gnu::noinline]] void m35(long number);
  [[gnu::noinline]] void m34(long number);
};
std::vector<RootPtr<C3>> g22; ROOT(g22);

void C3::m35(long number) {
  Keep(this), Later([this] {});
}

void C3::m34(long number) {
  Keep(this), Later([this] {
    this->m35(101L);
  });
}

PROGRAM(P52) {
  for (long n27 = 0; n27 < 22; ++n27) {
    g22.push_back(MakePtr<C3>());
  }
  for (auto& e33 : g22) {
    if (!e33) continue;
    e33->m34(245);
  }
  if (MayCollect()) Step();
  Fire();
}
