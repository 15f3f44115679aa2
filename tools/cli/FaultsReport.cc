#include "tools/cli/FaultsReport.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/Median.h"

namespace Cli {
namespace {

using Faults::Hunt;
using Faults::Score;
using Faults::Summary;

constexpr char kRow[] = "{:<44} {:>6} {:>8} {:>8} {:>8} {:>4}  {:<18}";
constexpr char kComparison[] = " {:>10}";

struct Totals {
  explicit Totals(std::span<const Score> scores) {
    std::vector<Hunt> all;
    std::map<std::string, std::vector<Hunt>> by_engine;
    for (const Score& score : scores) {
      all.insert(all.end(), score.seeds.begin(), score.seeds.end());
      for (const auto& [engine, hunt] : score.engines) by_engine[engine].push_back(hunt);
      if (score.minimized) lengths.push_back(static_cast<double>(*score.minimized));
    }
    seeds = Summarise(all);
    for (const auto& [engine, hunts] : by_engine) engines[engine] = Summarise(hunts);
  }

  Summary seeds;
  std::map<std::string, Summary> engines;
  std::vector<double> lengths;
};

std::string Seconds(double seconds) { return fmt::format("{:.2f} s", seconds); }

std::string DescribeTimes(const Summary& summary) {
  if (summary.caught == 0) return "";
  return fmt::format(": median {} and {:.0f} programs; slowest {}", Seconds(summary.median_seconds),
                     summary.median_programs, Seconds(summary.slowest_seconds));
}

Json SummaryToJson(const Summary& summary) {
  return {{"runs", summary.runs},
          {"caught", summary.caught},
          {"median_seconds", summary.median_seconds},
          {"slowest_seconds", summary.slowest_seconds},
          {"median_programs", summary.median_programs},
          {"first_to_catch", summary.oracles}};
}

}  // namespace

std::string ScoreHeading(const Faults::Plan& plan) {
  std::string heading =
      fmt::format(kRow, "Fault", "Caught", "Median", "Slowest", "Programs", "Ops", "Oracle");
  for (const char* const engine : Faults::kEngines) {
    if (plan.comparison_limit) heading += fmt::format(kComparison, engine);
  }
  return heading;
}

std::string DescribeFailureOfUnchanged(const Hunt& hunt) {
  return "THE UNCHANGED CODE FAILS TOO, on " + hunt.input.native();
}

std::string DescribeScore(const Score& score) {
  const Summary summary = Summarise(score.seeds);
  const auto if_caught = [&](const std::string& text) { return summary.caught != 0 ? text : "-"; };
  const auto commonest =
      std::ranges::max_element(summary.oracles, {}, [](auto& oracle) { return oracle.second; });
  std::string row = fmt::format(
      kRow, score.name, fmt::format("{}/{}", summary.caught, summary.runs),
      if_caught(Seconds(summary.median_seconds)), if_caught(Seconds(summary.slowest_seconds)),
      if_caught(std::to_string(std::llround(summary.median_programs))),
      score.minimized ? std::to_string(*score.minimized) : "-",
      summary.caught != 0 ? commonest->first : "-");
  for (const char* const engine : Faults::kEngines) {
    if (!score.engines.contains(engine)) continue;
    const Hunt& hunt = score.engines.at(engine);
    row += fmt::format(kComparison, hunt.Caught() ? Seconds(hunt.seconds) : "missed");
  }
  if (const Hunt* hunt = score.FailureOfUnchanged()) {
    return row + "  " + DescribeFailureOfUnchanged(*hunt);
  }
  if (score.by_scene) row += "  (a scene)";
  if (std::ranges::any_of(score.seeds, &Hunt::held_on_replay)) {
    return row + "  ESCAPED; an input failed once and then held";
  }
  if (summary.caught != summary.runs) return row + "  ESCAPED";
  if (score.trace == "missing") return row + "  its trace is missing; use --save-traces";
  if (score.trace == "holds") return row + "  its trace no longer fails; use --save-traces";
  return row;
}

std::string DescribeTotals(std::span<const Score> scores) {
  const Totals totals(scores);
  std::string text = fmt::format("\nCaught {} of {} runs{}.\n", totals.seeds.caught,
                                 totals.seeds.runs, DescribeTimes(totals.seeds));
  text += fmt::format("Minimised {} of {} faults, to a median of {:g} operations.\nFirst to catch:",
                      totals.lengths.size(), scores.size(), Median(totals.lengths));
  std::map<std::string, size_t> oracles = totals.seeds.oracles;
  for (const std::string_view oracle : Models::kOracleNames) oracles.emplace(oracle, 0);
  for (const auto& [oracle, count] : oracles) text += fmt::format(" {} {},", oracle, count);
  text.back() = '.';
  if (!totals.engines.empty()) text += "\nOn the first seed:";
  for (const auto& [engine, summary] : totals.engines) {
    text += fmt::format("\n  {:<11}{} of {}{}", engine, summary.caught, summary.runs,
                        DescribeTimes(summary));
  }
  return text;
}

Json ToJson(const Hunt& hunt) {
  return {{"oracle", hunt.Caught() ? Json(hunt.oracle) : Json()},
          {"fails_unchanged_code", hunt.fails_unchanged_code},
          {"saved_input", hunt.fails_unchanged_code ? Json(hunt.input) : Json()},
          {"held_on_replay", hunt.held_on_replay},
          {"seconds", hunt.seconds},
          {"programs", hunt.programs}};
}

Json ToJson(std::span<const Score> scores) {
  const Totals totals(scores);
  Json result = SummaryToJson(totals.seeds);
  result["median_operations"] = Median(totals.lengths);
  for (const auto& [engine, summary] : totals.engines) {
    result["engines"][engine] = SummaryToJson(summary);
  }
  for (const Score& score : scores) {
    Json entry = {{"name", score.name},
                  {"operations", score.minimized ? Json(*score.minimized) : Json()},
                  {"by_scene", score.by_scene},
                  {"trace", score.trace}};
    for (const Hunt& hunt : score.seeds) entry["seeds"].push_back(ToJson(hunt));
    for (const auto& [engine, hunt] : score.engines) entry["engines"][engine] = ToJson(hunt);
    result["faults"].push_back(entry);
  }
  return result;
}

}  // namespace Cli
