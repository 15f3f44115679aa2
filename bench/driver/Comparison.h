#pragma once

// The workloads on several heaps: what was measured, and how it stands against the targets.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace Bench {

inline constexpr std::string_view kOurs = "memory";
inline constexpr std::array<std::string_view, 5> kHeaps = {kOurs, "boehm", "oilpan", "shared_ptr",
                                                           "mimalloc"};

// Less is better in each.
struct Metric {
  const char* key;  // In a heap program's JSON.
  const char* title;
};

inline constexpr auto kMetrics = std::to_array<Metric>({
    {"wall_s", "wall s"},
    {"cpu_s", "CPU s"},
    {"peak_mb", "peak MB"},
    {"resident_mb", "resident MB"},
    {"pause_p50_ms", "median ms"},
    {"pause_p99_ms", "99% ms"},
    {"pause_p999_ms", "99.9% ms"},
    {"pause_max_ms", "worst ms"},
});

struct Spread {
  double median;
  double least;
  double most;
};

// One workload on one heap.
struct Series {
  std::string heap;
  std::map<std::string, std::vector<double>> samples = {};  // By metric, one for each round.
  std::optional<double> movable_share = {};

  [[nodiscard]] std::optional<Spread> Summarise(const std::string& metric) const;
};

struct Lead {
  std::string peer;
  double ratio;  // The peer's median over ours, so above 1 where ours is better.
};

// One workload on every heap.
struct Contest {
  std::string workload;
  std::vector<Series> series = {};
  std::optional<std::uint64_t> checksum = {};
  std::set<std::string> exempt = {};  // Heaps that said that the workload does not apply to them.

  [[nodiscard]] std::optional<Spread> Summarise(std::string_view heap,
                                                const std::string& metric) const;
  // Over the best peer, or over `only` that one. Nothing unless both sides ran.
  [[nodiscard]] std::optional<Lead> LeadIn(const std::string& metric,
                                           std::string_view only = {}) const;
  // Those that gave no figures and are not exempt.
  [[nodiscard]] std::vector<std::string> PeersLeftOut() const;
};

struct Verdict {
  std::string workload;
  Metric metric;
  double wanted;
  Lead lead;
  std::vector<std::string> left_out = {};  // Peers that the target is also set against.

  // A further peer can only shorten the lead, so a miss stands without it.
  [[nodiscard]] bool Missed() const { return !(lead.ratio >= wanted); }
  [[nodiscard]] bool Met() const { return !Missed() && left_out.empty(); }
  [[nodiscard]] bool Judged() const { return Met() || Missed(); }
};

struct Comparison {
  std::vector<Contest> contests;
  std::vector<std::string> failures;  // Crashes and wrong results. Such a run gives no sample.

  // The targets for which these runs give a ratio.
  [[nodiscard]] std::vector<Verdict> Judge() const;
};

}  // namespace Bench
