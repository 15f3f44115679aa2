#include <string>
#include <vector>

#include "typecheck/TypeCheck.h"

struct Item {
  std::string name;
  MEMORY_REFLECT(Item, name);
  MEMORY_MOVABLE(Item);
};

struct Knight {
  explicit Knight(int hp) : hp(hp) {
#ifdef CAPTURE_THIS
    heal = [this] { ++this->hp; };
#endif
  }
  int hp;
  Memory::ObjectPtr<Knight> rival;
  std::vector<Memory::ObjectPtr<Item>> bag;
  Memory::Function<void()> heal;
  MEMORY_REFLECT(Knight, hp, rival, bag, heal);
  MEMORY_MOVABLE(Knight);
};

template <>
struct Memory::Testing<Knight> {
  static ObjectPtr<Knight> Make(Choices& /*choices*/) { return MakePtr<Knight>(100); }
  static bool Holds(const Knight& knight) { return knight.hp > 0; }
};

MEMORY_CHECK_TYPES(Item, Knight);
