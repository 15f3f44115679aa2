// The cost of Get() and of a store, beside a raw pointer, with the heap idle and in mid-cycle.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "memory/Inspector.h"
#include "memory/Memory.h"

namespace {

using Memory::ObjectPtr;

constexpr std::size_t kCount = 1024;  // Few enough to stay in cache, so that the barrier shows.

struct Node {
  ObjectPtr<Node> link;
  Node* raw_link = nullptr;
  long value = 1;
  MEMORY_REFLECT(Node, link, raw_link, value);
  MEMORY_MOVABLE(Node);
};

struct Holder {
  std::array<ObjectPtr<Node>, kCount> nodes;
  MEMORY_REFLECT(Holder, nodes);
};

enum class State { kIdle, kMarking, kMoved };

class World {
 public:
  explicit World(State state) {
    inspector_.SetStack({});
    for (ObjectPtr<Node>& node : holder_->nodes) node = Memory::MakePtr<Node>();
    if (state != State::kIdle) inspector_.StartCycle(Memory::MovePolicy::kAll);
    if (state == State::kMoved) Finish();
  }

  void Finish() {
    while (inspector_.GetPhase() != Memory::Phase::kIdle) inspector_.StepWork(kCount);
  }
  std::array<ObjectPtr<Node>, kCount>& Nodes() { return holder_->nodes; }
  std::array<Node*, kCount> RawNodes() {
    std::array<Node*, kCount> raw{};
    for (std::size_t index = 0; index < kCount; ++index) raw[index] = Nodes()[index].Get();
    return raw;
  }

 private:
  Memory::ScopedHeap heap_;
  Memory::Inspector inspector_{heap_};
  Memory::RootPtr<Holder> holder_ = Memory::MakePtr<Holder>();
};

template <class Pointer>
void ReadAll(const std::array<Pointer, kCount>& nodes) {
  for (const Pointer& node : nodes) {
    long value = node->value;
    benchmark::DoNotOptimize(value);
  }
}

template <class Pointer>
void StoreAll(const std::array<Pointer, kCount>& nodes, Pointer Node::* member) {
  const Pointer target = nodes[0];
  for (const Pointer& node : nodes) {
    (*node).*member = target;
    benchmark::ClobberMemory();
  }
}

template <class Pass>
void Time(benchmark::State& run, const Pass& pass) {
  while (run.KeepRunningBatch(kCount)) pass();
}

void RawRead(benchmark::State& run) {
  World world(State::kIdle);
  const auto nodes = world.RawNodes();
  Time(run, [&] { ReadAll(nodes); });
}

void RawStore(benchmark::State& run) {
  World world(State::kIdle);
  const auto nodes = world.RawNodes();
  Time(run, [&] { StoreAll(nodes, &Node::raw_link); });
}

void Read(benchmark::State& run, State state) {
  World world(state);
  const auto& nodes = world.Nodes();
  Time(run, [&] { ReadAll(nodes); });
}

void Store(benchmark::State& run, State state) {
  World world(state);
  const auto& nodes = world.Nodes();
  Time(run, [&] { StoreAll(nodes, &Node::link); });
}

// A slot in memory from malloc has no card, so each store calls the library.
void StoreInContainer(benchmark::State& run) {
  World world(State::kIdle);
  const auto& nodes = world.Nodes();
  std::vector<ObjectPtr<Node>> copies(kCount);
  Time(run, [&] {
    std::ranges::copy(nodes, copies.begin());
    benchmark::ClobberMemory();
  });
}

BENCHMARK(RawRead);
BENCHMARK_CAPTURE(Read, idle, State::kIdle);
BENCHMARK_CAPTURE(Read, marking, State::kMarking);
BENCHMARK_CAPTURE(Read, through_stub, State::kMoved);
BENCHMARK(RawStore);
BENCHMARK_CAPTURE(Store, idle, State::kIdle);
BENCHMARK_CAPTURE(Store, marking, State::kMarking);
BENCHMARK(StoreInContainer);

}  // namespace

BENCHMARK_MAIN();
