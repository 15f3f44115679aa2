#include <chrono>
#include <iostream>
#include <vector>

#include "memory/Memory.h"  // Bazel target //src/memory

struct Knight {
  explicit Knight(int hp) : hp(hp) {}
  int hp;
  Memory::ObjectPtr<Knight> rival;
  std::vector<Memory::ObjectPtr<Knight>> squires;
  MEMORY_REFLECT(Knight, hp, rival, squires);
  MEMORY_MOVABLE(Knight);
};

int main() {
  Memory::RootPtr<Knight> hero = Memory::MakePtr<Knight>(100);
  hero->rival = Memory::MakePtr<Knight>(80);
  hero->rival->rival = hero;                   // Cycles are fine.
  Memory::Step(std::chrono::milliseconds(1));  // Once a frame.
  Memory::Collect();                           // At a loading screen.

  std::cout << hero->rival->rival->hp << '\n';  // Prints: 100
}
