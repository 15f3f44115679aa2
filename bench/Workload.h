#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bench/Measure.h"

namespace Bench {

struct Load {
  std::size_t size = 0;   // How much lives.
  std::size_t count = 0;  // How long it runs.
};

struct Workload {
  std::string_view name;
  std::string_view meaning;  // Of the size, and of the count.
  Load full;
  Load small;
  std::size_t least_size;
  std::size_t most_size;
};

inline constexpr std::size_t kMostObjects = 100'000'000;
inline constexpr std::size_t kMostCount = 10'000'000;

inline constexpr auto kWorkloads = std::to_array<Workload>({
    {"binary-trees", "depth, passes", {20, 1}, {15, 1}, 4, 24},
    {"gcbench", "depth, passes", {16, 3}, {14, 2}, 4, 22},
    {"random-graph", "objects, collections", {4'000'000, 3}, {300'000, 3}, 1, kMostObjects},
    {"frame-loop", "objects, frames", {4'000'000, 3000}, {200'000, 200}, 1, kMostObjects},
    {"splay", "nodes, batches", {8000, 2000}, {1000, 300}, 1, 1'000'000},
    {"message-ring", "messages, batches", {200'000, 30'000}, {20'000, 4000}, 1, 10'000'000},
    {"game-world", "creatures, frames", {100'000, 1200}, {10'000, 200}, 1, 10'000'000},
    {"fragmentation", "objects, collections", {4'000'000, 2}, {1'000'000, 2}, 1, kMostObjects},
    {"allocation-1", "depth, trees", {10, 30'000}, {10, 3000}, 0, 22},
    {"allocation-2", "depth, trees", {10, 30'000}, {10, 3000}, 0, 22},
    {"frame-loop-2", "objects, frames", {4'000'000, 1000}, {200'000, 100}, 2, kMostObjects},
});

inline std::vector<std::string> WorkloadNames() {
  std::vector<std::string> names;
  names.reserve(kWorkloads.size());
  for (const Workload& workload : kWorkloads) names.emplace_back(workload.name);
  return names;
}

inline std::string DescribeLoads() {
  std::string text = "What --size and --count mean:";
  for (const Workload& workload : kWorkloads) {
    text.append("\n  ").append(workload.name).append(": ").append(workload.meaning);
  }
  return text;
}

// How a heap's program exits.
enum ExitStatus : int { kCorrect = 0, kWrong = 1, kBadUsage = 2, kDoesNotApply = 3 };

struct Result {
  Times times;
  std::vector<double> pauses;  // Seconds for each unit of work, collecting included.
  std::size_t peak_bytes = 0;
  std::optional<std::size_t> resident_bytes;
  std::optional<double> movable_share;
  std::uint64_t checksum = 0;  // The same on every heap.
  bool correct = true;
};

// Times a workload, and each unit of its work. It sees nothing of the heap.
class Timer {
 public:
  explicit Timer(std::size_t expected_units = 0) { result_.pauses.reserve(expected_units); }

  void EndUnit() {
    const double now = ReadClock(CLOCK_MONOTONIC);
    result_.pauses.push_back(now - unit_start_);
    unit_start_ = now;
  }

  Result Stop() {
    result_.times = stopwatch_.Elapsed();
    result_.peak_bytes = PeakBytes();
    return std::move(result_);
  }

 private:
  Result result_;
  Stopwatch stopwatch_;
  double unit_start_ = ReadClock(CLOCK_MONOTONIC);
};

// Runs on the heap that this program was built for. Nothing if that heap cannot do such work.
std::optional<Result> RunWorkload(std::string_view name, Load load);

}  // namespace Bench
