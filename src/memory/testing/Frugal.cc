// A program for OwnBuildTest.sh, which compiles it and the library without RTTI or exceptions.

#include <cstdio>
#include <cstdlib>
#include <string>

#include "memory/Function.h"
#include "memory/ICollector.h"
#include "memory/Profiling.h"
#include "memory/Vector.h"
#include "memory/testing/ScrubStack.h"

namespace {

struct Named {
  virtual ~Named() = default;
  std::string name = "orc";
  MEMORY_REFLECT(Named, name);
  MEMORY_MOVABLE(Named);
};
struct Counter {
  int Total() { return numbers[0] + numbers[1]; }
  Memory::Vector<int> numbers{1, 2};
  MEMORY_REFLECT(Counter, numbers);
};
struct Orc : Named, virtual Counter {
  Memory::Function<int()> total;
  MEMORY_REFLECT_DERIVED(Orc, (Named, Counter), total);
};

[[gnu::noinline]] void MakeGarbage(Memory::WeakPtr<Named>& weak) {
  weak = Memory::MakePtr<Named>();
}

// Unoptimised code spills every argument, so the question could hold its own object.
void AskAboutGarbage() {
  Memory::WeakPtr<Named> weak;
  MakeGarbage(weak);
  Memory::Testing::ScrubStack();
  std::printf("%s, ", Memory::FindPathTo(weak).Describe().c_str());
}

void ReportExhaustion() {
  std::printf("exhausted, sound %d\n", static_cast<int>(Memory::GetCollector().Verify().ok));
  std::exit(0);
}

}  // namespace

// With an argument, it runs out of memory with no handler set.
int main(int argc, char** /*argv*/) {
  AskAboutGarbage();
  const Memory::RootPtr<Counter> counter = Memory::MakePtr<Orc>();
  Memory::Cast<Orc>(counter)->total = Memory::Bind(&Counter::Total, counter);
  Memory::Collect({.scan_stack = false, .move_all = true});
  std::printf("%s %d, moved %d, ", Memory::Cast<Named>(counter)->name.c_str(),
              Memory::Cast<Orc>(counter)->total(),
              static_cast<int>(Memory::GetCollector().GetStats().moved_objects));
  Memory::GetCollector().Configure(
      {.heap_limit = 1 << 20, .out_of_memory = argc == 1 ? ReportExhaustion : nullptr});
  (void)Memory::MakeArray<char>(2 << 20);
  return 1;
}
