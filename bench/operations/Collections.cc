// Collections, steps and walks of the heap, on graphs of several shapes.

#include <chrono>
#include <map>
#include <stdexcept>
#include <string>

#include "bench/Measure.h"
#include "bench/operations/Operation.h"

namespace Bench {
namespace {

using Memory::GetCollector;
using Memory::MakePtr;
using Memory::ObjectPtr;
using Memory::RootPtr;

struct Owner {
  std::vector<ObjectPtr<Owner>> links;
  std::string name = "too long to be stored inline";
  MEMORY_REFLECT(Owner, links, name);
  MEMORY_MOVABLE(Owner);
};

// Each shape makes `size` objects, and gives what holds them.

auto Table(std::size_t size) {
  const RootPtr table = Memory::MakeArray<ObjectPtr<Node>>(size);
  for (ObjectPtr<Node>& entry : table) entry = MakePtr<Node>();
  return table;
}

auto Chain(std::size_t size) {
  RootPtr<Node> head;
  for (; size != 0; --size) head = MakePtr<Node>(Node{head});
  return head;
}

auto Sparse(std::size_t size) {
  const auto table = Table(size);
  Random random;
  for (ObjectPtr<Node>& entry : table) {
    if (random.Below(10) != 0) entry = nullptr;
  }
  return table;
}

auto Owners(std::size_t size) {
  const RootPtr table = Memory::MakeArray<ObjectPtr<Owner>>(size);
  Random random;
  for (std::size_t index = 0; index < size; ++index) {
    table[index] = MakePtr<Owner>();
    table[index]->links.assign(2, table[random.Below(index + 1)]);
  }
  return table;
}

auto Map(std::size_t size) {
  const RootPtr map = MakePtr<std::map<std::size_t, ObjectPtr<Node>>>();
  for (std::size_t key = 0; key < size; ++key) map->emplace_hint(map->end(), key, MakePtr<Node>());
  return map;
}

template <class T>
int Garbage(std::size_t size) {
  for (; size != 0; --size) Use(MakePtr<T>());
  return 0;
}

template <class Holder>
auto HeldBy(std::size_t size) {
  return MakeMany<Holder>(size);
}

void Collect() { Memory::Collect(); }
void MoveAll() { Memory::Collect({.move_all = true}); }
void Survey() { Use(GetCollector().GetTypeStats()); }

void Verify() {
  const Memory::VerifyResult result = GetCollector().Verify();
  if (!result) throw std::logic_error(result.message);
}

void StepThroughCycle() {
  GetCollector().Configure({.stress = {.always_collect = true}});
  Memory::Step();
  GetCollector().Configure({});
}

template <auto kShape, void (*kAction)()>
double On(std::size_t size) {
  Memory::Collect();
  [[maybe_unused]] const auto held = kShape(size);
  return Time([] { kAction(); });
}

template <auto kAction>
double Repeat(std::size_t size) {
  Memory::Collect();
  return TimeEach(size, [](std::size_t) { kAction(); });
}

double ScopedHeap(std::size_t size) {
  return Time([&] {
    const Memory::ScopedHeap heap;
    Garbage<Owner>(size);
  });
}

constexpr auto kStep = [] { Memory::Step(); };
constexpr auto kStepWithBudget = [] { Memory::Step(std::chrono::milliseconds(1)); };
constexpr auto kSafepoint = [] { Memory::Safepoint(); };
constexpr auto kJoinAgain = [] { const Memory::ThreadScope scope(GetCollector()); };
constexpr auto kBlock = [] { const Memory::BlockingScope scope; };
constexpr auto kGetStats = [] { Use(GetCollector().GetStats()); };

constexpr Operation kOperations[] = {
    {"collect-table", On<Table, Collect>},
    {"collect-chain", On<Chain, Collect>},
    {"collect-sparse", On<Sparse, Collect>},
    {"collect-std-vectors", On<Owners, Collect>},
    {"collect-std-map", On<Map, Collect>},
    {"collect-garbage", On<Garbage<Node>, Collect>},
    {"collect-destructors", On<Garbage<Owner>, Collect>},
    {"collect-roots", On<HeldBy<RootPtr<Node>>, Collect>},
    {"collect-pins", On<HeldBy<Memory::PinnedPtr<Node>>, Collect>},
    {"collect-weak", On<HeldBy<Memory::WeakPtr<Node>>, Collect>},
    {"collect-move-all", On<Table, MoveAll>},
    {"collect-move-std-vectors", On<Owners, MoveAll>},
    {"step-table", On<Table, StepThroughCycle>},
    {"step-sparse", On<Sparse, StepThroughCycle>},
    {"step-idle", Repeat<kStep>},
    {"step-idle-budget", Repeat<kStepWithBudget>},
    {"thread-safepoint", Repeat<kSafepoint>},
    {"thread-join-again", Repeat<kJoinAgain>},
    {"thread-block", Repeat<kBlock>},
    {"verify-table", On<Table, Verify>},
    {"verify-std-vectors", On<Owners, Verify>},
    {"verify-roots", On<HeldBy<RootPtr<Node>>, Verify>},
    {"stats", Repeat<kGetStats>},
    {"stats-by-type", On<Table, Survey>},
    {"scoped-heap", ScopedHeap},
};

}  // namespace

std::span<const Operation> CollectorOperations() { return kOperations; }

}  // namespace Bench
