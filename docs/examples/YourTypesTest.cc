#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "typecheck/TypeCheck.h"

struct Item {
  std::string name;
  MEMORY_REFLECT(Item, name);
  MEMORY_MOVABLE(Item);
};

struct Knight {
  explicit Knight(int hp) : hp(hp) {}
  int hp;
  std::vector<Memory::ObjectPtr<Item>> bag;
  MEMORY_REFLECT(Knight, hp, bag);
  MEMORY_MOVABLE(Knight);
};

template <>
struct Memory::Testing<Knight> {
  static ObjectPtr<Knight> Make(Choices& /*choices*/) { return MakePtr<Knight>(100); }
  static bool Holds(const Knight& knight) { return knight.hp > 0; }
};

MEMORY_CHECK_TYPES(Item, Knight);

TEST(YourTypes, Hold) {
  const Memory::TypeCheckResult result = Memory::CheckTypes<Item, Knight>();
  EXPECT_TRUE(result) << result.message;
}
