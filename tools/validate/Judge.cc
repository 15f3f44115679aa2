#include "tools/validate/Judge.h"

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

#include "models/harness/Costs.h"
#include "models/minimizer/Signature.h"
#include "tools/cli/ReplayJob.h"

namespace Validate {
namespace {

using Models::Finding;
using Models::Oracle;

struct Replayer {
  [[nodiscard]] std::optional<Finding> Run(Side side, const Models::Program& program,
                                           bool shrink = false) const {
    const Cli::Workspace workspace =
        workshop.Build(side, {"//tools/cli:" + Cli::ReplayerOf(build)});
    Cli::Process process = Cli::PrepareReplay(workspace, workshop.GetScratch(), program,
                                              {.build = build, .shrink = shrink});
    process.environment[Models::kWaiverVariable] = ToText(waivers);
    workshop.Show(shrink ? "minimising a finding" : "replaying a finding");
    return Cli::ResultOfReplay(process, Cli::Run(process));
  }

  [[nodiscard]] bool Shows(Side side, const Finding& finding) const {
    const std::optional<Finding> seen = Run(side, finding.program);
    return seen && Models::SignatureOf(seen->program.provenance) ==
                       Models::SignatureOf(finding.program.provenance);
  }

  [[nodiscard]] bool ShowedBefore(const Finding& finding) const try {
    return Shows(Side::kBefore, finding);
  } catch (const Copy::BazelError&) {
    throw;
  } catch (const std::runtime_error&) {
    // The unchanged code does not build, or lacks an operation that the change adds.
    return false;
  }

  Workshop& workshop;
  std::string build;
  Waivers waivers;
};

// Anything else, such as a race, could vanish by chance while a waiver is being tried.
bool MayBeCost(const Finding& finding) {
  return finding.Kind() == Models::NameOf(Oracle::kStructure) ||
         finding.Kind() == Models::NameOf(Oracle::kAccounting) ||
         finding.Kind() == Models::NameOf(Oracle::kSignature) ||
         finding.Kind() == Models::NameOf(Oracle::kProgress);
}

}  // namespace

std::string ToText(const Waivers& waivers) { return fmt::format("{}", fmt::join(waivers, ",")); }

void DropInheritedWaivers() { unsetenv(Models::kWaiverVariable); }

std::optional<Ruling> Judge(Workshop& workshop, const Models::Program& program,
                            const std::string& build, const Waivers& waivers) {
  const Replayer replayer{workshop, build, waivers};
  std::optional<Finding> finding = replayer.Run(Side::kAfter, program, true);
  if (!finding) return std::nullopt;
  Ruling ruling = {*finding, replayer.ShowedBefore(*finding)};
  if (ruling.older) {
    // Minimising may have slid from the change's own failure to an older one of its kind.
    const std::optional<Finding> whole = replayer.Run(Side::kAfter, program);
    if (whole && !replayer.ShowedBefore(*whole)) ruling = {*whole, false};
  }
  for (const std::string_view cost : Models::kCostNames) {
    Replayer lenient = replayer;
    if (ruling.cost.empty() && MayBeCost(ruling.finding) && lenient.waivers.emplace(cost).second &&
        !lenient.Shows(Side::kAfter, ruling.finding)) {
      ruling.cost = cost;
    }
  }
  return ruling;
}

}  // namespace Validate
