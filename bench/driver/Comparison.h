#pragma once

// The workloads on several heaps: what was measured, and how it stands against the targets.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace Bench {

inline constexpr std::string_view kOurs = "memory";
inline constexpr std::string_view kOursChecked = "checked";
inline constexpr auto kPeers =
    std::to_array<std::string_view>({"boehm", "oilpan", "shared_ptr", "mimalloc"});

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
  std::set<std::string> failed = {};  // Heaps that crashed or went wrong in some round.

  [[nodiscard]] std::optional<Spread> Summarise(std::string_view heap,
                                                const std::string& metric) const;
  // Over the best peer, or over `only` that one. Nothing unless both sides ran.
  [[nodiscard]] std::optional<Lead> LeadIn(const std::string& metric,
                                           std::string_view only = {}) const;
  // Those of `heaps` that are not exempt, and gave no figures or failed a round.
  [[nodiscard]] std::vector<std::string> LeftOut(std::span<const std::string_view> heaps) const;
};

struct Verdict {
  std::string workload;
  Metric metric;
  double wanted;
  Lead lead;
  std::vector<std::string> left_out = {};  // Heaps that the target needs sound runs of.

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
