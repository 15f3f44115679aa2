#include "tools/faults/Score.h"

#include <algorithm>

#include "models/runner/Files.h"
#include "tools/cli/Median.h"

namespace Faults {
namespace {

std::string JudgeTrace(Hunter& hunter, const Fault& fault, const std::optional<Shrunk>& shrunk,
                       bool save) {
  const bool exists = std::filesystem::exists(fault.trace);
  if (exists && hunter.Replay({&fault.trace, 1})) return "fails";
  if (!save || !shrunk) return exists ? "holds" : "missing";
  Models::ReplaceFile(fault.trace, shrunk->contents);
  return "saved";
}

}  // namespace

const Hunt* Score::FailureOfUnchanged() const {
  for (const Hunt& hunt : seeds) {
    if (hunt.fails_unchanged_code) return &hunt;
  }
  for (const auto& [engine, hunt] : engines) {
    if (hunt.fails_unchanged_code) return &hunt;
  }
  return nullptr;
}

Score ScoreFault(Hunter& hunter, Hunter& unchanged, const Fault& fault, const Plan& plan) {
  std::vector<Search> searches;
  searches.reserve(plan.seeds + std::size(kEngines));
  for (uint32_t i = 0; i < plan.seeds; ++i) {
    searches.push_back({kLibFuzzer, plan.first_seed + i, plan.limit});
  }
  if (plan.comparison_limit) {
    for (const char* const engine : std::span(kEngines).subspan(1)) {
      searches.push_back({engine, plan.first_seed, *plan.comparison_limit});
    }
  }
  std::vector<Hunt> hunts = hunter.Run(searches, plan.jobs);
  for (Hunt& hunt : hunts) hunter.Confirm(hunt, unchanged);

  Score score;
  score.name = fault.name;
  score.seeds.assign(hunts.begin(), hunts.begin() + plan.seeds);
  if (plan.comparison_limit) {
    for (size_t i = plan.seeds; i < hunts.size(); ++i) score.engines[searches[i].engine] = hunts[i];
    // The first seed's run serves again, held to the shorter limit.
    Hunt& fuzzing = score.engines[kLibFuzzer] = hunts.front();
    if (std::chrono::duration<double>(fuzzing.seconds) > *plan.comparison_limit)
      fuzzing.oracle = "";
  }
  std::optional<Shrunk> shrunk;
  for (const Hunt& hunt : score.seeds) {
    if (hunt.Caught() && !shrunk) shrunk = hunter.Shrink(hunt.input);
  }
  if (shrunk) score.minimized = shrunk->operations;
  score.by_scene = shrunk && shrunk->contents.find("\nscene ") != std::string::npos;
  score.trace = JudgeTrace(hunter, fault, shrunk, plan.save_traces);
  return score;
}

Summary Summarise(std::span<const Hunt> hunts) {
  Summary summary;
  std::vector<double> seconds;
  std::vector<double> programs;
  for (const Hunt& hunt : hunts) {
    if (!hunt.Caught()) continue;
    seconds.push_back(hunt.seconds);
    programs.push_back(static_cast<double>(hunt.programs));
    summary.slowest_seconds = std::max(summary.slowest_seconds, hunt.seconds);
    ++summary.oracles[hunt.oracle];
  }
  summary.runs = hunts.size();
  summary.caught = seconds.size();
  summary.median_seconds = Cli::Median(seconds);
  summary.median_programs = Cli::Median(programs);
  return summary;
}

}  // namespace Faults
