#include "tools/campaign/CompiledLane.h"

#include <algorithm>
#include <random>
#include <set>
#include <string>

#include "tools/campaign/Ledger.h"
#include "tools/campaign/Targets.h"
#include "tools/cli/Stage.h"
#include "tools/compiled/Finding.h"

namespace Campaign {
namespace {

constexpr double kShare = 0.25;
// Compiling one file takes seconds, so a shorter turn would only overrun the campaign.
constexpr double kLeastSecondsLeft = 3;
constexpr double kUsualTurnSeconds = 20;
constexpr double kLongestTurnSeconds = 240;

Evidence EvidenceOf(const Compiled::Finding& finding, const Snapshot& snapshot) {
  Evidence evidence;
  evidence.target = kCompiledTarget;
  evidence.symptom = finding.failure.oracle;
  evidence.has_input = true;
  evidence.contents = ToText(finding);
  evidence.log = finding.Describe() + '\n' + finding.failure.log;
  Variant& variant = evidence.variant;
  variant.build = finding.build.Checking();
  variant.snapshot = snapshot;
  variant.kind = finding.failure.oracle;
  variant.difference = finding.failure.difference;
  variant.size = finding.Lines();
  variant.reproduces = true;
  variant.cause.program = finding.group;
  return evidence;
}

}  // namespace

double CompiledTurnSeconds(double used, double age, double seconds_left) {
  if (used >= kShare * age || seconds_left < kLeastSecondsLeft) return 0;
  return std::min(std::clamp(kShare * age, kUsualTurnSeconds, kLongestTurnSeconds),
                  seconds_left / 2);
}

void TakeCompiledTurn(const Folder& folder, const Cli::Workspace& workspace, const State& state,
                      const fs::path& scratch, double seconds,
                      const std::function<void(uint64_t)>& on_progress) {
  fs::remove_all(scratch);
  fs::create_directories(scratch);
  const Cli::Job job = {&Cli::kCompiledStage, Cli::kCompiledStage.builds.front(), scratch};
  const std::chrono::milliseconds time(static_cast<int64_t>(seconds * 1000));
  Cli::Process process = job.Prepare(workspace, time, std::random_device()());
  process.arguments.emplace_back("--keep-going");

  const Ledger ledger(folder);
  std::set<fs::path> recorded;
  const auto look = [&](size_t) {
    for (const fs::path& file : job.Artifacts()) {
      if (!recorded.insert(file).second) continue;
      const Compiled::Finding finding = Compiled::ReadFinding(file);
      ledger.Record(EvidenceOf(finding, state.snapshot), state.limits);
    }
    on_progress(job.Covered().Count("compiled programs"));
  };
  const int exit_code = Cli::RunAll({&process, 1}, 1, look).front();
  look(1);
  if (job.Held(exit_code)) job.RequireWork();
}

}  // namespace Campaign
