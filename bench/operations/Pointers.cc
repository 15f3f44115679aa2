// Making, holding, casting and comparing pointers.

#include <functional>
#include <string>
#include <unordered_set>

#include "bench/operations/Operation.h"

namespace Bench {
namespace {

using Memory::ObjectPtr;
using Memory::PinnedPtr;
using Memory::RootPtr;
using Memory::WeakPtr;

struct Named {
  std::string name;
  MEMORY_REFLECT(Named, name);
};
struct alignas(64) Aligned {
  long value = 1;
};
struct Actor {
  virtual ~Actor() = default;
  long id = 0;
  MEMORY_REFLECT(Actor, id);
};
struct Drawable {
  virtual ~Drawable() = default;
  long layer = 0;
  MEMORY_REFLECT(Drawable, layer);
};
struct Knight : Actor, Drawable {
  MEMORY_REFLECT_DERIVED(Knight, (Actor, Drawable));
};
struct Paladin : Knight {
  MEMORY_REFLECT_DERIVED(Paladin, (Knight));
};
struct Merchant : Actor {
  MEMORY_REFLECT_DERIVED(Merchant, (Actor));
};

template <class Family>
using NodePtr = typename Family::template Ptr<Node>;

template <class Family, class T>
double Make(std::size_t size) {
  std::vector<typename Family::template Ptr<T>> made(size);
  return TimeEach(size, [&](std::size_t index) { made[index] = Family::template Make<T>(); });
}

// Applies `kAction` to each of `size` pointers.
template <class Pointer, auto kAction, class Family = Managed, class T = Node>
double Apply(std::size_t size) {
  const auto pointers = MakeMany<Pointer, Family, T>(size);
  return TimeEach(size, [&](std::size_t index) { Use(kAction(pointers[index])); });
}

constexpr auto kRead = [](const auto& pointer) { return pointer->value; };
constexpr auto kHash = []<class Pointer>(const Pointer& pointer) {
  return std::hash<Pointer>()(pointer);
};
constexpr auto kCopy = [](const auto& pointer) { return pointer; };
constexpr auto kStore = [](ObjectPtr<Node> node) { return node->next = node; };
constexpr auto kFromThis = [](ObjectPtr<Node> node) { return Memory::PtrFromThis(node.Get()); };
constexpr auto kStaticCast = [](ObjectPtr<Drawable> base) {
  return Memory::StaticCast<Paladin>(base);
};

template <class Family, class To>
double Cast(std::size_t size) {
  using Pointer = typename Family::template Ptr<Actor>;
  const auto actors = MakeMany<Pointer, Family, Paladin>(size);
  return TimeEach(size, [&](std::size_t index) { Use(Family::template Cast<To>(actors[index])); });
}

// Makes a `Holder` of each object, then drops them all.
template <class Holder, class Family = Managed>
double Hold(std::size_t size) {
  const auto nodes = MakeMany<NodePtr<Family>, Family>(size);
  std::vector<Holder> holders(size);
  return Time([&] {
    for (std::size_t index = 0; index < size; ++index) holders[index] = nodes[index];
    holders.clear();
  });
}

template <class Holder>
double HoldOneObject(std::size_t size) {
  const ObjectPtr<Node> node = Memory::MakePtr<Node>();
  std::vector<Holder> holders(size);
  return Time([&] {
    for (Holder& holder : holders) holder = node;
    holders.clear();
  });
}

template <class Family>
double AssignRoot(std::size_t size) {
  const auto nodes = MakeMany<NodePtr<Family>, Family>(size);
  typename Family::template Root<Node> root;
  return TimeEach(size, [&](std::size_t index) { Use(root = nodes[index]); });
}

template <class Family>
double Lock(std::size_t size) {
  const auto nodes = MakeMany<NodePtr<Family>, Family>(size);
  const std::vector<typename Family::template Weak<Node>> weak(nodes.begin(), nodes.end());
  return TimeEach(size, [&](std::size_t index) { Use(Family::Lock(weak[index])); });
}

double Expire(std::size_t size) {
  const auto nodes = MakeMany<ObjectPtr<Node>>(size);
  const std::vector<WeakPtr<Node>> weak(nodes.begin(), nodes.end());
  return TimeEach(size, [&](std::size_t index) { Memory::Expire(nodes[index]); });
}

template <class Family>
double HashAgain(std::size_t size) {
  const auto nodes = MakeMany<NodePtr<Family>, Family>(size);
  for (const auto& node : nodes) Use(kHash(node));
  return TimeEach(size, [&](std::size_t index) { Use(kHash(nodes[index])); });
}

template <class Family, class Relation>
double Compare(std::size_t size) {
  const auto nodes = MakeMany<NodePtr<Family>, Family>(size + 1);
  return TimeEach(size,
                  [&](std::size_t index) { Use(Relation()(nodes[index], nodes[index + 1])); });
}

template <class Family>
double FillSet(std::size_t size) {
  const auto nodes = MakeMany<NodePtr<Family>, Family>(size);
  std::unordered_set<NodePtr<Family>> set(size);
  return TimeEach(size, [&](std::size_t index) { set.insert(nodes[index]); });
}

using Shared = std::shared_ptr<Node>;

constexpr Operation kOperations[] = {
    {"make", Make<Managed, Node>, Make<Standard, Node>},
    {"make-with-destructor", Make<Managed, Named>, Make<Standard, Named>},
    {"make-aligned", Make<Managed, Aligned>, Make<Standard, Aligned>},
    {"read", Apply<ObjectPtr<Node>, kRead>, Apply<Shared, kRead, Standard>},
    {"store", Apply<ObjectPtr<Node>, kStore>},
    {"root-make", Hold<RootPtr<Node>>, Hold<Shared, Standard>},
    {"root-copy", Apply<RootPtr<Node>, kCopy>, Apply<Shared, kCopy, Standard>},
    {"root-assign", AssignRoot<Managed>, AssignRoot<Standard>},
    {"root-read", Apply<RootPtr<Node>, kRead>, Apply<Shared, kRead, Standard>},
    {"weak-make", Hold<WeakPtr<Node>>, Hold<std::weak_ptr<Node>, Standard>},
    {"weak-one-object", HoldOneObject<WeakPtr<Node>>},
    {"weak-lock", Lock<Managed>, Lock<Standard>},
    {"weak-expire", Expire},
    {"pin-make", Hold<PinnedPtr<Node>>},
    {"pin-one-object", HoldOneObject<PinnedPtr<Node>>},
    {"cast-down", Cast<Managed, Paladin>, Cast<Standard, Paladin>},
    {"cast-across", Cast<Managed, Drawable>, Cast<Standard, Drawable>},
    {"cast-failing", Cast<Managed, Merchant>, Cast<Standard, Merchant>},
    {"cast-static", Apply<ObjectPtr<Drawable>, kStaticCast, Managed, Paladin>},
    {"ptr-from-this", Apply<ObjectPtr<Node>, kFromThis>},
    {"hash-first", Apply<ObjectPtr<Node>, kHash>, Apply<Shared, kHash, Standard>},
    {"hash-again", HashAgain<Managed>, HashAgain<Standard>},
    {"hash-set-insert", FillSet<Managed>, FillSet<Standard>},
    {"compare-equal", Compare<Managed, std::equal_to<>>, Compare<Standard, std::equal_to<>>},
    {"compare-less", Compare<Managed, std::less<>>, Compare<Standard, std::less<>>},
};

}  // namespace

std::span<const Operation> PointerOperations() { return kOperations; }

}  // namespace Bench
