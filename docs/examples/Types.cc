#include <array>
#include <iostream>
#include <map>
#include <string>

#include "memory/Memory.h"

struct Entity {
  virtual ~Entity() = default;
  std::string name;
  MEMORY_REFLECT(Entity, name);
  MEMORY_MOVABLE(Entity);  // Serves every class that derives from Entity.
};

struct Merchant : Entity {
  std::map<std::string, int> prices;
  MEMORY_REFLECT_DERIVED(Merchant, (Entity), prices);
};

template <class T>
struct Ring {
  std::array<T, 4> slots;
  MEMORY_MOVABLE(Ring);
};

template <class T>
struct Memory::Reflection::Tracing<Ring<T>> {
  static void Trace(Ring<T>& ring, Tracer& trace) { trace(ring.slots); }
  static constexpr bool kMovable = true;
};

struct Texture {
  std::string path;
};

void ListWhatStaysPut() {
  for (const Memory::TypeStats& entry : Memory::GetCollector().GetTypeStats()) {
    const auto& rule = entry.move_rule;
    if (!rule.Moves()) std::cout << rule.culprit->name << ' ' << Explain(rule.reason) << '\n';
  }
}

int main() {
  const Memory::RootPtr recent = Memory::MakePtr<Ring<Memory::ObjectPtr<Entity>>>();
  recent->slots[0] = Memory::MakePtr<Merchant>();
  Memory::Cast<Merchant>(recent->slots[0])->prices["rope"] = 3;
  const Memory::RootPtr texture = Memory::MakePtr<Texture>("grass.png");
  Memory::Collect({.scan_stack = false, .move_all = true});

  std::cout << Memory::Cast<Merchant>(recent->slots[0])->prices["rope"] << '\n';  // Prints: 3
  ListWhatStaysPut();  // Prints: Texture is not MEMORY_MOVABLE
}
