// Under AddressSanitizer its local lives on a fake stack, and only the heap names its string.

#include <cstdio>
#include <string>

#include "memory/Memory.h"

struct Knight {
  std::string name = "a name too long to be stored inline";
  Memory::ObjectPtr<Knight> rival;
  MEMORY_REFLECT(Knight, name, rival);
  MEMORY_MOVABLE(Knight);
};

Memory::RootPtr<Knight> hero;

[[gnu::noinline]] void Recruit(Memory::ObjectPtr<Knight>& local) {
  local = Memory::MakePtr<Knight>();
}

int main() {
  hero = Memory::MakePtr<Knight>();
  hero->rival = Memory::MakePtr<Knight>();
  hero->rival->rival = hero;
  Memory::Collect({.scan_stack = false, .move_all = true});
  const auto moved = static_cast<int>(Memory::GetCollector().GetStats().moved_objects);

  Memory::ObjectPtr<Knight> local;
  Recruit(local);
  const Memory::WeakPtr<Knight> watch = local;
  Memory::Collect();
  const bool sound = watch && local->name == hero->name && hero->rival->rival == hero;
  std::printf("build: %s, moved %d, %s\n", Memory::kChecked ? "checked" : "unchecked", moved,
              sound && Memory::GetCollector().Verify() ? "sound" : "broken");
}
