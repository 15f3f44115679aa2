#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "bench/Workload.h"
#include "bench/heaps/Heap.h"
#include "bench/workloads/Trees.h"

// The workloads on a table of 64-byte objects, each of which holds its own index.
// NOLINTBEGIN(performance-move-const-arg): the moves are for shared_ptr.
namespace Bench {

struct Entry BENCH_MANAGED(Entry) {
  explicit Entry(std::size_t index) : payload{index} {}

  std::array<Ptr<Entry>, 4> links{};
  std::array<std::uint64_t, 4> payload;
  BENCH_FIELDS(Entry, links, payload);
};

using Table = Array<Ptr<Entry>>;

inline Table MakeTable(std::size_t size) {
  Table table = MakeArray<Ptr<Entry>>(size);
  for (std::size_t index = 0; index < size; ++index) table[index] = Make<Entry>(index);
  return table;
}

// The fastest of some full collections, with four random links in each object.
inline Result RandomGraph(Load load) {
  Table table = MakeTable(load.size);
  Random random;
  for (std::size_t index = 0; index < load.size; ++index) {
    for (Ptr<Entry>& link : table[index]->links) link = table[random.Below(load.size)];
  }
  Collect();  // Untimed, since Oilpan may only finish a cycle that is nearly done.

  Timer timer;
  Times best;
  for (std::size_t round = 0; round < load.count; ++round) {
    const Stopwatch stopwatch;
    Collect();
    const Times times = stopwatch.Elapsed();
    if (round == 0 || times.wall < best.wall) best = times;
    timer.EndUnit();
  }
  Result result = timer.Stop();
  result.times = best;

  Random again;
  for (std::size_t index = 0; index < load.size; ++index) {
    for (const Ptr<Entry>& link : table[index]->links) {
      result.correct &= link->payload[0] == again.Below(load.size);
      result.checksum += link->payload[0];
    }
  }
  return result;
}

// What stays resident after nine objects in ten die.
inline Result Fragmentation(Load load) {
  Timer timer;
  Table table = MakeTable(load.size);
  Random random;
  for (std::size_t index = 0; index < load.size; ++index) {
    if (random.Below(10) != 0) table[index] = nullptr;
  }
  for (std::size_t round = 0; round < load.count; ++round) ReleaseMemory();
  Result result = timer.Stop();
  result.resident_bytes = ResidentBytes();

  Random again;
  for (std::size_t index = 0; index < load.size; ++index) {
    if (again.Below(10) != 0) continue;
    result.correct &= table[index]->payload[0] == index;
    result.checksum += table[index]->payload[0];
  }
  return result;
}

// Each frame replaces random entries from `first` on, each by two linked objects, and makes seven
// short-lived nodes for each.
inline Result PlayFrames(Table& table, std::size_t first, Load load) {
  constexpr int kReplacements = 2000;
  Random random(first + 1);
  bool correct = true;
  Timer timer(load.count);
  for (std::size_t frame = 0; frame < load.count; ++frame) {
    for (int replacement = 0; replacement < kReplacements; ++replacement) {
      const std::size_t index = first + random.Below(load.size);
      Local<Entry> entry = Make<Entry>(index);
      entry->links[0] = Make<Entry>(~index);
      table[index] = std::move(entry);
      correct &= BuildAndCount(2);
    }
    EndFrame();
    timer.EndUnit();
  }
  Result result = timer.Stop();
  result.correct = correct;
  return result;
}

inline void CheckFrames(Table& table, std::size_t size, Result& result) {
  for (std::size_t index = 0; index < size; ++index) {
    const Entry& entry = *table[index];
    result.correct &= entry.payload[0] == index;
    if (!entry.links[0]) continue;
    result.correct &= entry.links[0]->payload[0] == ~index;
    result.checksum += index;
  }
}

inline Result FrameLoop(Load load) {
  Table table = MakeTable(load.size);
  Collect();
  Result result = PlayFrames(table, 0, load);
  CheckFrames(table, load.size, result);
  return result;
}

}  // namespace Bench
// NOLINTEND(performance-move-const-arg)
