#include "tools/validate/Measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "tools/copy/Git.h"

namespace Validate {
namespace {

constexpr char kWorkloads[] = "//bench:memory";
constexpr char kBarriers[] = "//bench:barriers";
constexpr int kTimedOut = 124;
// Elapsed time over processor time, beyond which the runs were waiting for a core.
constexpr double kBusy = 1.2;

struct Metric {
  const char* workload;
  const char* name;
  const char* unit;
  const char* pointer;  // Into the program's JSON.
  double factor = 1;
};

constexpr char kGet[] = "Get()";
constexpr Metric kMetrics[] = {
    {"binary-trees", "processor time", "ms", "/cpu_s", 1000},
    {"binary-trees", "peak memory", "MB", "/peak_mb"},
    {"random-graph", "one Collect", "ms", "/cpu_s", 1000},
    {"frame-loop", "processor time", "ms", "/cpu_s", 1000},
    {"frame-loop", "longest frame", "ms", "/pause_max_ms"},
    {"frame-loop", "peak memory", "MB", "/peak_mb"},
    {"game-world", "processor time", "ms", "/cpu_s", 1000},
    {"game-world", "longest frame", "ms", "/pause_max_ms"},
    {"game-world", "peak memory", "MB", "/peak_mb"},
    {"fragmentation", "memory kept", "MB", "/resident_mb"},
    {kGet, "between cycles", "ns", "/benchmarks/0/cpu_time"},
    {kGet, "while marking", "ns", "/benchmarks/1/cpu_time"},
    {kGet, "through a marker", "ns", "/benchmarks/2/cpu_time"},
};

class Race {
 public:
  Race(Workshop& workshop, const std::string& scale, Report& report)
      : scale_(scale), report_(report) {
    const Copy::BuildOptions release = {.flavour = "release", .checked = false};
    after_ = workshop.Build(Side::kAfter, {kWorkloads, kBarriers}, release).PathOf("");
    try {
      before_ = workshop.Build(Side::kBefore, {kWorkloads, kBarriers}, release).PathOf("");
    } catch (const Copy::BuildError&) {
      report.warnings.emplace_back("No cost was measured: the unchanged benchmarks do not build.");
    }
  }

  [[nodiscard]] bool IsReady() const { return !before_.empty(); }

  // False if either side gave no figures.
  bool RunPair(const std::string& workload, bool changed_first) {
    Copy::Reply before;
    Copy::Reply after;
    if (changed_first) after = Run(after_, workload);
    before = Run(before_, workload);
    if (!changed_first) after = Run(after_, workload);
    if (before.exit_code == 0 && after.exit_code == 0) {
      Add(workload, nlohmann::json::parse(before.output), nlohmann::json::parse(after.output));
      return true;
    }
    if (before.exit_code != 0) {
      report_.warnings.push_back("The unchanged code fails the benchmark " + workload + '.');
      return false;
    }
    // The limit is many times what the unchanged code needs, and it has just kept within it.
    const Fault fault = {
        "benchmarks",
        workload +
            (after.exit_code == kTimedOut ? " does not end" : " crashed or gave a wrong result"),
        after.output + after.errors};
    outcome_ = Run(after_, workload).exit_code == 0 ? report_.Doubt(fault, kUnsteady)
                                                    : report_.Blame(fault);
    return false;
  }

  [[nodiscard]] double Slowdown() const { return processor_ == 0 ? 1 : elapsed_ / processor_; }

  [[nodiscard]] const std::string& Outcome() const { return outcome_; }

 private:
  static const char* LabelOf(const std::string& workload) {
    return workload == kGet ? kBarriers : kWorkloads;
  }

  [[nodiscard]] std::vector<std::string> ArgumentsOf(const std::string& workload) const {
    if (workload != kGet) return {"--workload", workload, "--scale", scale_};
    return {"--benchmark_filter=^Read/", "--benchmark_min_time=0.03", "--benchmark_format=json"};
  }

  [[nodiscard]] Copy::Reply Run(const std::filesystem::path& programs,
                                const std::string& workload) const {
    std::vector<std::string> command = ArgumentsOf(workload);
    // Unlike `timeout`'s usual child, this one ends with us.
    command.insert(command.begin(),
                   {"timeout", "--foreground", scale_ == "full" ? "10m" : "1m", "setpriv",
                    "--pdeathsig=KILL", programs / NameOf(LabelOf(workload))});
    return Copy::Ask(programs, command);
  }

  void Add(const std::string& workload, const nlohmann::json& before, const nlohmann::json& after) {
    elapsed_ += before.value("wall_s", 0.0);
    processor_ += before.value("cpu_s", 0.0);
    for (const Metric& metric : kMetrics) {
      if (metric.workload != workload) continue;
      auto found = std::ranges::find_if(report_.comparisons, [&](const Comparison& known) {
        return known.workload == workload && known.metric == metric.name;
      });
      Comparison& comparison =
          found != report_.comparisons.end()
              ? *found
              : report_.comparisons.emplace_back(Comparison{workload, metric.name, metric.unit});
      const nlohmann::json::json_pointer pointer(metric.pointer);
      comparison.before.push_back(before.at(pointer).get<double>() * metric.factor);
      comparison.after.push_back(after.at(pointer).get<double>() * metric.factor);
    }
  }

  const std::string& scale_;
  Report& report_;
  std::filesystem::path before_;
  std::filesystem::path after_;
  std::string outcome_ = "held";
  double elapsed_ = 0;
  double processor_ = 0;
};

}  // namespace

StageResult MeasureCosts(Workshop& workshop, size_t rounds, const std::string& scale,
                         Report& report) {
  StageResult result{"benchmarks", "held"};
  Race race(workshop, scale, report);
  std::string last;
  for (const Metric& metric : kMetrics) {
    if (!race.IsReady() || report.fault ||
        std::exchange(last, metric.workload) == metric.workload) {
      continue;
    }
    for (size_t round = 0; round < rounds; ++round) {
      workshop.Show(fmt::format("timing {}, round {} of {}", last, round + 1, rounds));
      if (!race.RunPair(last, round % 2 == 1)) break;
      result.covered.counts["runs"] += 2;
    }
  }
  if (race.Slowdown() > kBusy) {
    report.warnings.push_back(fmt::format(
        "The machine was busy: the benchmarks took {:.1f} times their processor time. Trust the "
        "memory figures, processor times less, and frame lengths least.",
        race.Slowdown()));
  }
  result.outcome = race.Outcome();
  return result;
}

}  // namespace Validate
