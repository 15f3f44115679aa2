#include "bench/driver/Comparison.h"

#include <algorithm>

#include "tools/cli/Median.h"

namespace Bench {
namespace {

struct Target {
  std::string_view workload;
  std::string_view metric;
  double ratio;
  std::string_view peer = {};  // Empty for the best.
};

constexpr Target kTargets[] = {
    {"binary-trees", "wall_s", 3},
    {"binary-trees", "cpu_s", 3},
    {"binary-trees", "peak_mb", 1, "shared_ptr"},
    {"gcbench", "wall_s", 3},
    {"gcbench", "cpu_s", 3},
    {"gcbench", "peak_mb", 1, "shared_ptr"},
    {"random-graph", "wall_s", 5},
    {"random-graph", "cpu_s", 5},
    {"frame-loop", "cpu_s", 2},
    {"frame-loop", "pause_p999_ms", 1, "shared_ptr"},
    {"splay", "wall_s", 2},
    {"splay", "cpu_s", 2},
    {"message-ring", "wall_s", 2},
    {"message-ring", "cpu_s", 2},
    {"game-world", "wall_s", 2},
    {"game-world", "cpu_s", 2},
    {"fragmentation", "resident_mb", 4},
    {"allocation-2", "wall_s", 2},
    {"frame-loop-2", "pause_p999_ms", 1, "shared_ptr"},
};

// Ours on two threads against ours on one, for the same work.
std::optional<Verdict> JudgeScaling(const std::vector<Contest>& contests) {
  constexpr double kWanted = 1.7;
  const Metric& wall = kMetrics.front();
  const auto ours_in = [&](const std::string& workload) {
    const auto found = std::ranges::find(contests, workload, &Contest::workload);
    return found == contests.end() ? std::nullopt : found->Summarise(kOurs, wall.key);
  };
  const std::optional<Spread> one = ours_in("allocation-1");
  const std::optional<Spread> two = ours_in("allocation-2");
  if (!one || !two) return std::nullopt;
  return Verdict{"allocation-2", wall, kWanted, {"one thread", one->median / two->median}};
}

}  // namespace

std::optional<Spread> Series::Summarise(const std::string& metric) const {
  const auto found = samples.find(metric);
  if (found == samples.end()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(found->second);
  return Spread{Cli::Median(found->second), least, most};
}

std::optional<Spread> Contest::Summarise(std::string_view heap, const std::string& metric) const {
  const auto found = std::ranges::find(series, heap, &Series::heap);
  return found == series.end() ? std::nullopt : found->Summarise(metric);
}

std::optional<Lead> Contest::LeadIn(const std::string& metric, std::string_view only) const {
  const std::optional<Spread> ours = Summarise(kOurs, metric);
  std::optional<Lead> least;
  for (const Series& peer : series) {
    const std::optional<Spread> theirs = peer.Summarise(metric);
    if (!ours || !theirs || peer.heap == kOurs || (!only.empty() && peer.heap != only)) continue;
    const double ratio = theirs->median / ours->median;
    if (!least || ratio < least->ratio) least = {peer.heap, ratio};
  }
  return least;
}

std::vector<std::string> Contest::PeersLeftOut() const {
  std::vector<std::string> peers;
  for (const std::string_view heap : kHeaps) {
    const bool ran = std::ranges::find(series, heap, &Series::heap) != series.end();
    if (heap != kOurs && !ran && !exempt.contains(std::string(heap))) peers.emplace_back(heap);
  }
  return peers;
}

std::vector<Verdict> Comparison::Judge() const {
  std::vector<Verdict> verdicts;
  for (const Contest& contest : contests) {
    for (const Target& target : kTargets) {
      if (target.workload != contest.workload) continue;
      const Metric& metric = *std::ranges::find(kMetrics, target.metric, &Metric::key);
      if (const std::optional<Lead> lead = contest.LeadIn(metric.key, target.peer)) {
        verdicts.push_back({contest.workload, metric, target.ratio, *lead});
        if (target.peer.empty()) verdicts.back().left_out = contest.PeersLeftOut();
      }
    }
  }
  if (const std::optional<Verdict> scaling = JudgeScaling(contests)) verdicts.push_back(*scaling);
  return verdicts;
}

}  // namespace Bench
