// ./testbed explore

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <stdexcept>

#include "properties/explore/Plan.h"
#include "tools/cli/Command.h"
#include "tools/cli/Evidence.h"
#include "tools/cli/ReplayJob.h"
#include "tools/cli/Stage.h"
#include "tools/cli/Stopwatch.h"

namespace Cli {
namespace {

struct Arguments {
  std::string bound = "full";
  std::string build = "unchecked";
  size_t jobs = 0;
  std::string folder = "findings";
};

std::string Describe(Explore::Extent extent) {
  std::string text = fmt::format("up to {} objects", extent.objects);
  if (extent.edges < extent.objects * Explore::kFields) {
    text += fmt::format(" and {} edge{}", extent.edges, extent.edges == 1 ? "" : "s");
  }
  if (extent.in_every_order >= extent.objects) return text + ", in every order";
  if (extent.in_every_order == 0) return text + ", in one order";
  return text + fmt::format(", in every order up to {}", extent.in_every_order);
}

// Gives the first job with a finding, without waiting for the others.
std::optional<Job> RunShards(const Arguments& arguments, const Workspace& workspace,
                             const std::vector<Job>& jobs) {
  std::vector<Process> processes;
  for (const Job& job : jobs) {
    const size_t shard = processes.size();
    Process& process = processes.emplace_back(job.Prepare(workspace, {}, 0));
    AssignShard(process, arguments.bound, shard, jobs.size());
    process.arguments.push_back("--progress=" + (job.folder / "progress").native());
  }
  std::vector<int> exit_codes;
  try {
    exit_codes = RunAll(processes, jobs.size(), [&](size_t) {
      // The log says so only once the trace is whole.
      for (const Job& job : jobs) {
        if (!job.Artifacts().empty() && job.Log().find("\nSaved.") != std::string::npos) throw job;
      }
      std::string progress;
      if (std::getline(std::ifstream(jobs[0].folder / "progress"), progress)) {
        ShowProgress(progress);
      }
    });
  } catch (const Job& failed) {
    return failed;
  }
  const auto failed = std::ranges::find_if(exit_codes, [](int code) { return code != 0; });
  if (failed == exit_codes.end()) return std::nullopt;
  return jobs[failed - exit_codes.begin()];
}

// The workers' counts must add up to the whole bound, or the verdict would claim too much.
Json Account(const Explore::Scenario& scenario, Explore::Extent extent,
             const Models::Tally& tally) {
  const uint64_t graphs = tally.Count(scenario.GraphsCount());
  if (graphs == 0 || graphs * tally.Count("shards") != tally.Count(scenario.DealtCount())) {
    throw std::runtime_error(
        fmt::format("the search ended without covering \"{}\"", scenario.name));
  }
  return {{"name", scenario.name},
          {"objects", extent.objects},
          {"in_every_order", extent.in_every_order},
          {"edges", std::min(extent.edges, extent.objects * Explore::kFields)},
          {"mutates", scenario.Mutates()},
          {"with_old_objects", scenario.with_old_objects},
          {"graphs", graphs},
          {"programs", tally.Count(scenario.ProgramsCount())}};
}

ExitCode Search(const Arguments& arguments, const Output& output) {
  const Workspace workspace;
  workspace.Build({kExploreStage.ProgramFor(arguments.build)});
  output.Say(fmt::format("Exploring the {} bound in the {} build, without sanitizers (--jobs {}).",
                         arguments.bound, arguments.build, arguments.jobs));
  Scratch scratch;
  std::vector<Job> jobs;
  jobs.reserve(arguments.jobs);
  for (size_t i = 0; i < arguments.jobs; ++i) {
    jobs.push_back({&kExploreStage, arguments.build, scratch.NewFolder()});
  }
  const Stopwatch spent;
  const std::optional<Job> failed = RunShards(arguments, workspace, jobs);
  const double seconds = spent.Seconds();
  Json result = {{"verdict", failed ? "finding" : "held"},
                 {"bound", arguments.bound},
                 {"build", arguments.build},
                 {"seconds", seconds}};
  if (failed) {
    try {
      workspace.Build({ReplayerOf(arguments.build)});
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the evidence says so.
    } catch (const Interrupted&) {         // NOLINT(bugprone-empty-catch): the trace comes first.
    }
    const Evidence evidence = KeepEvidence(*failed, workspace, scratch, arguments.folder);
    output.Say(fmt::format("{}Fault found by {}.", evidence.text, kExploreStage.title));
    result["finding"] = evidence.json;
    output.Give(result);
    return ExitCode::kFinding;
  }

  Models::Tally total;
  for (const Job& job : jobs) total += job.Covered();
  total.counts["shards"] = jobs.size();
  std::string table = fmt::format("  {:<38}{:>9}{:>11}  Bound\n", "", "Graphs", "Programs");
  for (const Explore::Scenario& scenario : Explore::Scenarios()) {
    const Explore::Extent extent = scenario.ExtentAt(Explore::BoundNamed(arguments.bound));
    result["scenarios"].push_back(Account(scenario, extent, total));
    table +=
        fmt::format("  {:<38}{:>9}{:>11}  {}\n", scenario.name, total.Count(scenario.GraphsCount()),
                    total.Count(scenario.ProgramsCount()), Describe(extent));
  }
  output.Say(fmt::format(
      "{}No fault found in {:.0f} s ({:.0f} s of processor time). Every oracle held on all {} "
      "programs.\nEach graph came with every set of roots. An order is an order of allocation.",
      table, seconds, total.Count("microseconds") / 1e6, total.Count("programs")));
  result["programs"] = total.Count("programs");
  output.Give(result);
  return ExitCode::kHeld;
}

}  // namespace

Action DefineExplore(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.description("Check every small graph, and every mutation at every step of a cycle");
  command.add_option("--bound", arguments->bound, "quick takes seconds, and full minutes")
      ->check(CLI::IsMember({"quick", "full"}))
      ->capture_default_str();
  command.add_option("--build", arguments->build, "The build of the library")
      ->check(CLI::IsMember({kBuilds[0], kBuilds[1]}))
      ->capture_default_str();
  AddJobsOption(command, arguments->jobs);
  command.add_option("--dir", arguments->folder, "Where a finding is saved")
      ->type_name("DIR")
      ->capture_default_str();
  return [arguments](const Output& output) { return Search(*arguments, output); };
}

}  // namespace Cli
