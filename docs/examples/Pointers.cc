#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "memory/Memory.h"

struct Item {
  std::string name;
  MEMORY_REFLECT(Item, name);
};

struct Knight {
  explicit Knight(int hp) : hp(hp) {}
  int Heal(int amount) { return hp += amount; }

  int hp;
  Memory::ObjectPtr<Knight> rival;
  std::vector<Memory::ObjectPtr<Item>> bag;
  MEMORY_REFLECT(Knight, hp, rival, bag);
};

void Unpack(Memory::ObjectPtr<Knight> knight) {
  for (const auto& item : knight->bag) {
    Memory::Step();
    std::puts(item->name.c_str());
  }
}

int main() {
  Memory::RootPtr<Knight> hero = Memory::MakePtr<Knight>(100);
  hero->rival = Memory::MakePtr<Knight>(80);
  hero->rival->rival = hero;                   // Cycles are fine.
  Memory::Step(std::chrono::milliseconds(1));  // Once a frame.
  Memory::Collect();                           // At a loading screen.

  hero->bag.push_back(Memory::MakePtr<Item>("rope"));
  Unpack(hero);  // Prints: rope

  Memory::Function<int(int)> heal = Memory::Bind(&Knight::Heal, hero);
  Memory::Function<int()> taunt = Memory::BindWeak(&Knight::Heal, hero->rival, -5);
  std::printf("%d %d\n", heal(10), taunt());  // Prints: 110 75
  Memory::Expire(hero->rival);
  std::printf("%d\n", taunt());  // Prints: 0
}
