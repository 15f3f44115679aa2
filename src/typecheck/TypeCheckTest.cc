#include <gmock/gmock.h>

#include <algorithm>
#include <deque>
#include <forward_list>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "typecheck/TypeCheck.h"

namespace Game {

using Memory::Choices;
using Memory::MakePtr;
using Memory::ObjectPtr;

struct Item {
  std::string name = "sword";
  MEMORY_REFLECT(Item, name);
  MEMORY_MOVABLE(Item);
};

struct Entity {
  virtual ~Entity() = default;
  [[nodiscard]] virtual int Health() const = 0;
  Memory::WeakPtr<Entity> target;
  MEMORY_REFLECT(Entity, target);
  MEMORY_MOVABLE(Entity);
};

struct Knight : Entity {
  explicit Knight(int start) : health(start) {}
  [[nodiscard]] int Health() const override { return health; }
  int health;
  ObjectPtr<Entity> rival;
  Memory::Vector<ObjectPtr<Item>> bag;
  std::map<int, ObjectPtr<const Item>> worn;
  Memory::Function<int()> report;
  alignas(32) float position[4] = {};
  MEMORY_REFLECT_DERIVED(Knight, (Entity), health, rival, bag, worn, report, position);
};

struct Forgetful {
  ObjectPtr<Item> listed;
  ObjectPtr<Item> left_out;
  MEMORY_REFLECT(Forgetful, listed);
};

struct HoldsForgetful {
  std::vector<Forgetful> all;
  MEMORY_REFLECT(HoldsForgetful, all);
};

struct Locked {
  std::mutex mutex;
  ObjectPtr<Item> item;
  MEMORY_REFLECT(Locked, item);
};

struct Chest : Locked {
  ObjectPtr<Item> forgotten;
  MEMORY_REFLECT_DERIVED(Chest, (Locked));
};

struct Door : Locked {
  ObjectPtr<Item> key;
  MEMORY_REFLECT_DERIVED(Door, (Locked), key);
};

struct Shared {
  std::mutex mutex;
  MEMORY_REFLECT(Shared);
};

struct Guarded : virtual Shared {
  std::mutex own_mutex;
  MEMORY_REFLECT_DERIVED(Guarded, (Shared));
};

struct Vault : Guarded {
  long coins[8] = {};
  MEMORY_REFLECT_DERIVED(Vault, (Guarded), coins);
};

struct Crypt : Guarded {
  ObjectPtr<Item> forgotten;
  MEMORY_REFLECT_DERIVED(Crypt, (Guarded));
};

struct Unreflected {
  ObjectPtr<Item> item;
};

struct Cursor {
  std::string title;
  char text[16] = {};
  char* at = text;
  MEMORY_REFLECT(Cursor, title, text, at);
  MEMORY_MOVABLE(Cursor);
};

struct Registered {
  Registered() { all.insert(this); }
  ~Registered() { all.erase(this); }
  static inline std::set<const Registered*> all;
  int number = 0;
  MEMORY_REFLECT(Registered, number);
  MEMORY_MOVABLE(Registered);
};

struct Timer {
  Timer() : fire([this] { ++fired; }) {}
  int fired = 0;
  Memory::Function<void()> fire;
  MEMORY_REFLECT(Timer, fired, fire);
  MEMORY_MOVABLE(Timer);
};

// It stays put, so its address may be kept for as long as it lives.
struct Alarm {
  Alarm() : fire([this] { return this; }) {}
  Memory::Function<const Alarm*()> fire;
  MEMORY_REFLECT(Alarm, fire);
};

struct Follower {
  const Alarm* leader = nullptr;
  MEMORY_REFLECT(Follower, leader);
};

// It stays put, but what it captures does not.
struct Button {
  std::function<const void*()> on_click;
  ObjectPtr<Item> owner;
  MEMORY_REFLECT(Button, on_click, owner);
};

template <class Member>
struct Holder {
  Member member;
  MEMORY_REFLECT(Holder, member);
};

struct Counter final : Memory::Reflection::Tracer {
  void Take(std::span<Memory::Reflection::Slot* const> slots) override {
    links += std::ranges::count_if(
        slots, [](const auto* slot) { return Memory::Detail::HasTarget(slot->bits); });
  }
  std::ptrdiff_t links = 0;
};

}  // namespace Game

using Game::Button, Game::Counter, Game::Cursor, Game::Entity, Game::Forgetful, Game::Holder,
    Game::HoldsForgetful, Game::Item, Game::Knight, Game::Locked, Game::Registered, Game::Timer,
    Game::Unreflected;
using Memory::ObjectPtr;

template <>
struct Memory::Testing<Knight> {
  static ObjectPtr<Knight> Make(Choices& choices) {
    const ObjectPtr<Knight> knight = MakePtr<Knight>(1 + static_cast<int>(choices.Below(100)));
    knight->report = Bind(&Knight::Health, knight);
    return knight;
  }
  static bool Holds(const Knight& knight) { return knight.report() == knight.health; }
};

template <>
struct Memory::Testing<Entity> {
  static bool Holds(const Entity& entity) { return entity.Health() > 0; }
};

template <>
struct Memory::Testing<Locked> {
  static constexpr bool kUnlistedData = true;
};

template <>
struct Memory::Testing<Game::Guarded> {
  static constexpr bool kUnlistedData = true;
};

template <>
struct Memory::Testing<Unreflected> {
  static void Mutate(Unreflected& self, Choices& choices) { self.item = choices.Pick<Item>(); }
};

template <>
struct Memory::Testing<Registered> {
  // A template, which has no address.
  static bool Holds(const auto& self) { return Registered::all.contains(&self); }
};

template <>
struct Memory::Testing<Game::Alarm> {
  static bool Holds(const Game::Alarm& alarm) { return alarm.fire() == &alarm; }
};

template <>
struct Memory::Testing<Game::Follower> {
  static void Mutate(Game::Follower& self, Choices& choices) {
    self.leader = choices.Pick<Game::Alarm>().Get();
  }
};

template <>
struct Memory::Testing<Button> {
  static void Mutate(Button& button, Choices& choices) {
    button.owner = choices.Pick<Item>();
    button.on_click = [self = button.owner.Get()] { return self; };
  }
  static bool Holds(const Button& button) {
    return !button.on_click || button.on_click() == button.owner.Get();
  }
};

// False as soon as the default mutation has stored a pointer.
template <class Member>
struct Memory::Testing<Holder<Member>> {
  static bool Holds(Holder<Member>& holder) {
    Counter counter;
    counter(holder);
    counter.Flush();
    return counter.links == 0;
  }
};

namespace {

using testing::AllOf;
using testing::HasSubstr;

template <class... Types>
std::string Finding() {
  const Memory::TypeCheckResult result = Memory::CheckTypes<Types...>();
  EXPECT_FALSE(result);
  return result.message;
}

TEST(TypeCheck, SoundTypesHold) {
  const Memory::TypeCheckResult result = Memory::CheckTypes<Item, Entity, Knight, Locked>();
  EXPECT_TRUE(result) << result.message;
}

TEST(TypeCheck, FindsAMemberLeftOutOfReflection) {
  EXPECT_THAT((Finding<Item, Forgetful>()),
              HasSubstr("Game::Forgetful has a member at offset " +
                        std::to_string(sizeof(ObjectPtr<Item>)) + " that MEMORY_REFLECT does not"));
  EXPECT_THAT(Finding<HoldsForgetful>(), HasSubstr("Game::Forgetful has a member"));
}

TEST(TypeCheck, ABaseExcusesOnlyItsOwnUnlistedData) {
  EXPECT_THAT((Finding<Item, Locked, Game::Chest>()),
              HasSubstr("Game::Chest has a member at offset " + std::to_string(sizeof(Locked))));
  const Memory::TypeCheckResult result = Memory::CheckTypes<Item, Locked, Game::Door>();
  EXPECT_TRUE(result) << result.message;
}

TEST(TypeCheck, AnExcuseFollowsAVirtualBase) {
  EXPECT_THAT((Finding<Item, Game::Guarded, Game::Crypt>()), HasSubstr("Game::Crypt has a member"));
  const Memory::TypeCheckResult result = Memory::CheckTypes<Game::Guarded, Game::Vault>();
  EXPECT_TRUE(result) << result.message;
}

TEST(TypeCheck, FindsAPointerInAClassWithNoReflection) {
  EXPECT_THAT((Finding<Item, Unreflected>()),
              HasSubstr("Game::Unreflected keeps, in the word at offset 0, the old address of a "
                        "Game::Item"));
}

TEST(TypeCheck, FindsAMovableClassThatPointsIntoItself) {
  EXPECT_THAT(Finding<Cursor>(),
              HasSubstr(Memory::kChecked ? "Game::Cursor has moved, and its"
                                         : "Game::Cursor keeps, in at, the old"));
}

TEST(TypeCheck, FindsAMovableClassWhoseAddressIsKept) {
  EXPECT_THAT(Finding<Registered>(), HasSubstr("the invariant of Game::Registered does not hold"));
}

TEST(TypeCheck, FindsACapturedThisWithoutCallingIt) {
  EXPECT_THAT(Finding<Timer>(),
              AllOf(HasSubstr("lambda"), HasSubstr("the old address of a Game::Timer")));
}

TEST(TypeCheck, TheAddressOfAClassThatStaysPutIsGoodUntilItDies) {
  const Memory::TypeCheckResult result = Memory::CheckTypes<Item, Game::Alarm>();
  EXPECT_TRUE(result) << result.message;
  EXPECT_THAT((Finding<Game::Alarm, Game::Follower>()),
              HasSubstr("keeps, in leader, the old address of a Game::Alarm that has died."));
}

TEST(TypeCheck, FindsAnAddressInAStandardFunctionByTheInvariant) {
  EXPECT_THAT((Finding<Item, Button>()), HasSubstr("the invariant of Game::Button"));
}

TEST(TypeCheck, ShrinksToTheOperationsThatMatter) {
  const Memory::TypeCheckResult result = Memory::CheckTypes<Item, Knight, Registered>();
  // Every program ends with a collection, so making the object is enough.
  EXPECT_EQ(result.input.size(), 8);
  EXPECT_THAT(result.message, HasSubstr("make a Game::Registered in root 0\n"));
}

TEST(TypeCheck, RefusesAListWithNothingToMake) {
  EXPECT_THAT(Finding<Entity>(), HasSubstr("nothing to check"));
}

template <class... Members>
void ExpectEachRewired() {
  const auto expect = [](const std::string& finding, std::string_view name) {
    EXPECT_THAT(finding, HasSubstr("the invariant of")) << name;
  };
  (expect(Finding<Item, Holder<Members>>(), Memory::Reflection::kTypeName<Members>), ...);
}

TEST(Rewire, ReachesEveryKindOfHolder) {
  using Link = ObjectPtr<Item>;
  ExpectEachRewired<Link, Link[2], ObjectPtr<Link[]>, std::optional<Link>, std::unique_ptr<Link>,
                    std::variant<int, Link>, std::pair<int, Link>, std::deque<Link>,
                    std::forward_list<Link>, std::queue<Link>, std::set<Link>,
                    std::unordered_map<std::string, std::vector<Link>>, Memory::Vector<Link>>();
}

}  // namespace
