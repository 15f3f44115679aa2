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
  std::vector<double> times;
  std::vector<std::string> left_out;
  for (const char* const workload : {"allocation-1", "allocation-2"}) {
    const auto found = std::ranges::find(contests, workload, &Contest::workload);
    const auto spread = found == contests.end() ? std::nullopt : found->Summarise(kOurs, wall.key);
    if (!spread) return std::nullopt;
    times.push_back(spread->median);
    if (left_out.empty()) left_out = found->LeftOut({&kOurs, 1});
  }
  return Verdict{"allocation-2", wall, kWanted, {"one thread", times[0] / times[1]}, left_out};
}

// The checked build's speed against the unchecked one's, on the workload where that is worst.
std::optional<Verdict> JudgeChecks(const std::vector<Contest>& contests) {
  constexpr double kWanted = 1.0 / 5;
  const Metric& wall = kMetrics.front();
  std::optional<Verdict> worst;
  std::vector<std::string> left_out;
  for (const Contest& contest : contests) {
    if (left_out.empty()) left_out = contest.LeftOut(std::array{kOurs, kOursChecked});
    const std::optional<Spread> plain = contest.Summarise(kOurs, wall.key);
    const std::optional<Spread> checked = contest.Summarise(kOursChecked, wall.key);
    if (!plain || !checked) continue;
    const Lead lead = {"the unchecked build", plain->median / checked->median};
    if (!worst || lead.ratio < worst->lead.ratio) worst = {contest.workload, wall, kWanted, lead};
  }
  if (worst) worst->left_out = left_out;
  return worst;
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
    if (!ours || !theirs || std::ranges::count(kPeers, peer.heap) == 0 ||
        (!only.empty() && peer.heap != only))
      continue;
    const double ratio = theirs->median / ours->median;
    if (!least || ratio < least->ratio) least = {peer.heap, ratio};
  }
  return least;
}

std::vector<std::string> Contest::LeftOut(std::span<const std::string_view> heaps) const {
  std::vector<std::string> left_out;
  for (const std::string_view heap : heaps) {
    const std::string name(heap);
    const bool ran = std::ranges::find(series, heap, &Series::heap) != series.end();
    if (failed.contains(name) || (!ran && !exempt.contains(name))) left_out.push_back(name);
  }
  return left_out;
}

std::vector<Verdict> Comparison::Judge() const {
  std::vector<Verdict> verdicts;
  for (const Contest& contest : contests) {
    for (const Target& target : kTargets) {
      if (target.workload != contest.workload) continue;
      const Metric& metric = *std::ranges::find(kMetrics, target.metric, &Metric::key);
      const std::optional<Lead> lead = contest.LeadIn(metric.key, target.peer);
      if (!lead) continue;
      std::vector<std::string_view> needed = {kOurs};
      for (const std::string_view peer : kPeers) {
        if (target.peer.empty() || peer == target.peer) needed.push_back(peer);
      }
      verdicts.push_back({contest.workload, metric, target.ratio, *lead, contest.LeftOut(needed)});
    }
  }
  for (const std::optional<Verdict>& verdict : {JudgeScaling(contests), JudgeChecks(contests)}) {
    if (verdict) verdicts.push_back(*verdict);
  }
  return verdicts;
}

}  // namespace Bench
