// How long Step(budget) takes under churn, and whether steps alone give memory back.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <map>
#include <string>
#include <vector>

#include "bench/Measure.h"
#include "memory/Memory.h"

namespace Bench {
namespace {

using Memory::MakePtr;
using Memory::ObjectPtr;

constexpr std::chrono::milliseconds kBudget{1};

struct Load {
  std::size_t objects = 1'000'000;
  std::size_t steps = 10'000;
  std::size_t churn = 2000;  // Pairs replaced in each frame, by all threads together.
  std::size_t threads = 1;
};

struct Plain {
  ObjectPtr<Plain> next;
  std::array<std::uint64_t, 7> payload{};

  void Link(const ObjectPtr<Plain>& other) { next = other; }
  [[nodiscard]] ObjectPtr<Plain> Linked() const { return next; }
  MEMORY_REFLECT(Plain, next, payload);
  MEMORY_MOVABLE(Plain);
};

struct Temporary {
  ObjectPtr<Temporary> left;
  ObjectPtr<Temporary> right;
  MEMORY_REFLECT(Temporary, left, right);
  MEMORY_MOVABLE(Temporary);
};

struct WithVector {
  std::vector<ObjectPtr<WithVector>> links;
  std::array<std::uint64_t, 5> payload{};

  void Link(const ObjectPtr<WithVector>& other) { links.assign(4, other); }
  [[nodiscard]] ObjectPtr<WithVector> Linked() const { return links.back(); }
  MEMORY_REFLECT(WithVector, links, payload);
  MEMORY_MOVABLE(WithVector);
};

template <class Node>
ObjectPtr<Node> MakePair(std::size_t tag) {
  ObjectPtr<Node> first = MakePtr<Node>();
  const ObjectPtr<Node> second = MakePtr<Node>();
  first->Link(second);
  second->Link(first);
  second->payload[0] = tag;
  return first;
}

void PrintPercentiles(const std::string& clock, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto at = [&](double share) { return 1e3 * Percentile(seconds, share); };
  fmt::print("  {:6} ms: median {:.3f}, 99% {:.3f}, 99.9% {:.3f}, worst {:.3f}\n", clock, at(0.5),
             at(0.99), at(0.999), at(1));
}

struct Steps {
  std::vector<double> cpu;
  std::vector<double> wall;
  std::size_t peak = 0;
};

// Each frame replaces random pairs of this thread's, each amid seven nodes that die at once, so
// pools turn sparse and are evacuated. Only calls during which some step found work are counted.
template <class Node, class Table>
Steps PlayFrames(Table& table, const Load& load, std::size_t thread) {
  const std::size_t pairs = load.objects / 2 / load.threads;
  Memory::ICollector& collector = Memory::GetCollector();
  Steps steps;
  Random random(thread + 1);
  while (steps.cpu.size() < load.steps) {
    for (std::size_t change = 0; change < load.churn / load.threads; ++change) {
      const std::size_t index = thread * pairs + random.Below(pairs);
      table[index] = MakePair<Node>(index);
      for (int garbage = 0; garbage < 7; ++garbage) Memory::KeepAlive(MakePtr<Temporary>());
    }
    const std::uint64_t steps_before = collector.GetStats().steps;
    const Stopwatch stopwatch(CLOCK_THREAD_CPUTIME_ID);
    Memory::Step(kBudget);
    const Times times = stopwatch.Elapsed();
    const Memory::Stats stats = collector.GetStats();
    steps.peak = std::max(steps.peak, stats.committed_bytes);
    if (stats.steps == steps_before) continue;
    steps.cpu.push_back(times.cpu);
    steps.wall.push_back(times.wall);
  }
  return steps;
}

// `Table` holds the pairs.
template <class Node, class Table>
bool Churn(Table& table, const Load& load) {
  const std::size_t pairs = load.objects / 2;
  for (std::size_t index = 0; index < pairs; ++index) table[index] = MakePair<Node>(index);
  Memory::Collect();

  Memory::ICollector& collector = Memory::GetCollector();
  const Memory::Stats before = collector.GetStats();
  std::vector<std::future<Steps>> others;
  for (std::size_t thread = 1; thread < load.threads; ++thread) {
    others.push_back(std::async(std::launch::async, [&, thread] {
      const Memory::ThreadScope joined;
      return PlayFrames<Node>(table, load, thread);
    }));
  }
  auto [cpu, wall, peak] = PlayFrames<Node>(table, load, 0);
  for (std::future<Steps>& other : others) {
    const Memory::BlockingScope waiting;
    const Steps steps = other.get();
    cpu.insert(cpu.end(), steps.cpu.begin(), steps.cpu.end());
    wall.insert(wall.end(), steps.wall.begin(), steps.wall.end());
    peak = std::max(peak, steps.peak);
  }

  const Memory::Stats after = collector.GetStats();
  fmt::print(
      "  {} steps, {} lengthened; {} cycles; {} objects moved; {:.0f} MB live, {:.0f} MB at peak\n",
      cpu.size(), after.lengthened_steps, after.collections - before.collections,
      after.moved_objects - before.moved_objects, Megabytes(before.live_bytes), Megabytes(peak));
  PrintPercentiles("CPU", cpu);
  PrintPercentiles("clock", wall);
  for (std::size_t index = 0; index < pairs; ++index) {
    if (table[index]->Linked()->payload[0] != index) return false;
  }
  return true;
}

template <class Node>
bool ChurnArray(const Load& load) {
  const Memory::RootPtr table = Memory::MakeArray<ObjectPtr<Node>>(load.objects / 2);
  return Churn<Node>(table, load);
}

bool ChurnVector(const Load& load) {
  const Memory::RootPtr table = MakePtr<Memory::Vector<ObjectPtr<Plain>>>(load.objects / 2);
  return Churn<Plain>(*table, load);
}

bool ChurnRoots(const Load& load) {
  std::vector<Memory::RootPtr<Plain>> table(load.objects / 2);
  return Churn<Plain>(table, load);
}

bool Shrink(const Load& load) {
  const Memory::RootPtr table = Memory::MakeArray<ObjectPtr<Plain>>(load.objects);
  for (ObjectPtr<Plain>& entry : table) entry = MakePtr<Plain>();
  const std::size_t full = ResidentBytes();
  Random random;
  for (ObjectPtr<Plain>& entry : table) {
    if (random.Below(10) != 0) entry = nullptr;
  }
  double worst = 0;
  for (std::size_t step = 0; step < load.steps; ++step) {
    const Stopwatch stopwatch(CLOCK_THREAD_CPUTIME_ID);
    Memory::Step(kBudget);
    worst = std::max(worst, stopwatch.Elapsed().cpu);
  }
  const Memory::Stats stats = Memory::GetCollector().GetStats();
  const double live = Megabytes(stats.live_bytes);
  fmt::print("  resident {:.1f} MB, then {:.1f} MB; live {:.1f} MB, so the bound is {:.1f} MB\n",
             Megabytes(full), Megabytes(ResidentBytes()), live, 1.25 * live + 8);
  fmt::print("  {} of {} steps had work; worst {:.3f} ms of CPU\n", stats.steps, load.steps,
             1e3 * worst);
  return Memory::GetCollector().Verify().ok;
}

}  // namespace
}  // namespace Bench

int main(int argc, char** argv) {
  const std::map<std::string, bool (*)(const Bench::Load&)> scenarios = {
      {"array", Bench::ChurnArray<Bench::Plain>},
      {"std-vectors", Bench::ChurnArray<Bench::WithVector>},
      {"vector", Bench::ChurnVector},
      {"roots", Bench::ChurnRoots},
      {"shrink", Bench::Shrink},
  };
  std::string scenario;
  Bench::Load load;
  CLI::App app("Times Step(1ms) under churn, or shows memory coming back.");
  app.add_option("scenario", scenario)->required()->check(CLI::IsMember(scenarios));
  app.add_option("--objects", load.objects, "Live objects")->check(CLI::Range(2, 100'000'000));
  app.add_option("--steps", load.steps, "Steps to measure on each thread")
      ->check(CLI::Range(1, 10'000'000));
  app.add_option("--churn", load.churn, "Pairs replaced in each frame")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--threads", load.threads, "That share the churn")->check(CLI::Range(1, 64));
  CLI11_PARSE(app, argc, argv);
  if (load.threads > std::min(load.churn, load.objects / 2)) {
    fmt::print(stderr, "--threads: each needs a pair of objects and a share of the churn\n");
    return 2;
  }

  fmt::print("{}, {} objects\n", scenario, load.objects);
  if (scenarios.at(scenario)(load)) return 0;
  fmt::print(stderr, "the result is wrong\n");
  return 1;
}
