#include "bench/driver/Rounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "bench/Workload.h"

namespace Bench {
namespace {

// Gives what went wrong, or else adds the run's samples.
std::optional<std::string> Record(const Printed& printed, Contest& contest, Series& series) {
  if (printed.exit_code == kDoesNotApply) {
    contest.exempt.insert(series.heap);
    return std::nullopt;
  }
  if (printed.exit_code == kBadUsage) {
    throw std::runtime_error(printed.errors.substr(0, printed.errors.find('\n')));
  }
  const auto json = nlohmann::json::parse(printed.output, nullptr, false);
  if (json.is_object() && !json.at("correct")) return "the result is wrong";
  if (!json.is_object() || printed.exit_code != 0) {
    return fmt::format("it ended with status {}\n{}", printed.exit_code, printed.errors);
  }
  const std::uint64_t checksum = json.at("checksum");
  if (contest.checksum.value_or(checksum) != checksum) {
    return "its checksum differs from the first run's";
  }
  contest.checksum = checksum;
  for (const Metric& metric : kMetrics) {
    if (json.contains(metric.key)) series.samples[metric.key].push_back(json[metric.key]);
  }
  if (json.contains("movable_share")) series.movable_share = json["movable_share"];
  return std::nullopt;
}

}  // namespace

Comparison RunRounds(Session& session, const Plan& plan) {
  Comparison comparison;
  for (const std::string& workload : plan.workloads) {
    Contest& contest = comparison.contests.emplace_back(Contest{workload});
    for (const std::string& heap : plan.heaps) contest.series.push_back({heap});
  }
  for (size_t round = 0; round < plan.rounds; ++round) {
    for (Contest& contest : comparison.contests) {
      for (size_t turn = 0; turn < contest.series.size(); ++turn) {
        // Each round starts with another heap.
        Series& series = contest.series[(turn + round) % contest.series.size()];
        const std::string run = fmt::format("{} on {}, round {} of {}", contest.workload,
                                            series.heap, round + 1, plan.rounds);
        session.show_progress(run);
        std::vector<std::string> command = {session.PathOf(series.heap), "--workload",
                                            contest.workload};
        command.insert(command.end(), plan.options.begin(), plan.options.end());
        if (const auto failure = Record(session.Run(command), contest, series)) {
          contest.failed.insert(series.heap);
          comparison.failures.push_back(run + ": " + *failure);
        }
      }
    }
  }
  for (Contest& contest : comparison.contests) {
    std::erase_if(contest.series, [](const Series& series) { return series.samples.empty(); });
  }
  std::erase_if(comparison.contests, [](const Contest& contest) { return contest.series.empty(); });
  if (comparison.contests.empty() && comparison.failures.empty()) {
    throw std::runtime_error("none of these workloads applies to these heaps");
  }
  return comparison;
}

}  // namespace Bench
