// ./testbed faults

#include <fmt/core.h>

#include <memory>

#include "models/runner/Files.h"
#include "tools/cli/Command.h"
#include "tools/cli/Duration.h"
#include "tools/cli/FaultsRun.h"
#include "tools/cli/Workspace.h"
#include "tools/copy/Patch.h"
#include "tools/faults/Refresh.h"

namespace Cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::vector<std::string> names;
  Faults::Plan plan;
  std::string time;
  std::string comparison_time = "20s";
  size_t mutants = 0;
  bool no_comparison = false;
  bool list = false;
  bool refresh = false;
};

ExitCode List(const std::vector<Faults::Fault>& faults, const Output& output) {
  Json list = Json::array();
  for (const Faults::Fault& fault : faults) {
    const char* const build = fault.target.checked ? "checked" : "unchecked";
    output.Say(fmt::format("{} ({}, {})\n  {}", fault.name, fault.kind, build, fault.summary));
    list.push_back(
        {{"name", fault.name}, {"kind", fault.kind}, {"build", build}, {"summary", fault.summary}});
  }
  output.Give({{"faults", list}});
  return ExitCode::kHeld;
}

ExitCode Refresh(const fs::path& root, const Output& output) {
  const Copy::Tree tree = Copy::ReadWorkingTree(root);
  const std::vector<fs::path> files = Faults::AllPatches(root);
  std::vector<std::string> rewritten;
  Json stale = Json::object();
  for (const fs::path& file : files) {
    const std::string name = file.lexically_relative(root);
    ShowProgress(name);
    const std::string patch = Copy::ReadPatch(file);
    try {
      const std::string fresh = Faults::Refreshed(tree, patch);
      if (fresh == patch) continue;
      Models::ReplaceFile(file, fresh);
      rewritten.push_back(name);
      output.Say(name + ": rewritten");
    } catch (const std::runtime_error& error) {
      stale[name] = error.what();
      output.Say(fmt::format("{}: {}", name, error.what()));
    }
  }
  output.Say(fmt::format("{} of {} patches apply.{}", files.size() - stale.size(), files.size(),
                         rewritten.empty() ? "" : " Read or run those that were rewritten."));
  output.Give({{"verdict", stale.empty() ? "held" : "finding"},
               {"rewritten", rewritten},
               {"stale", stale}});
  return stale.empty() ? ExitCode::kHeld : ExitCode::kFinding;
}

ExitCode Dispatch(const Arguments& arguments, const Output& output) {
  const fs::path root = Workspace().Root();
  if (arguments.refresh) return Refresh(root, output);
  Faults::Plan plan = arguments.plan;
  const char* const usual_time = arguments.mutants != 0 ? "20s" : "60s";
  plan.limit = ParseDuration("--time", arguments.time.empty() ? usual_time : arguments.time);
  if (arguments.mutants != 0) return RunMutants(root, arguments.mutants, plan, output);
  if (!arguments.no_comparison) {
    plan.comparison_limit =
        std::min(plan.limit, ParseDuration("--compare-time", arguments.comparison_time));
  }
  const std::vector<Faults::Fault> faults = Faults::ReadFaults(root, arguments.names);
  return arguments.list ? List(faults, output) : RunFaults(root, faults, plan, output);
}

}  // namespace

Action DefineFaults(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  Faults::Plan& plan = arguments->plan;
  command.description("Plant each known fault in a copy, and score how the test-bed finds it");
  auto* const names =
      command.add_option("NAME", arguments->names, "Faults in models/faults (default: all)");
  command.add_option("--seed", plan.first_seed, "The first seed")
      ->check(CLI::Range(1U, 1'000'000'000U))
      ->capture_default_str();
  auto* const seeds = command.add_option("--seeds", plan.seeds, "Fuzzing runs for each fault")
                          ->check(CLI::Range(1U, 1000U))
                          ->capture_default_str();
  command.add_option("--time", arguments->time, "Processor time for a run (60s; 20s for a mutant)")
      ->type_name("TIME");
  command.add_option("--compare-time", arguments->comparison_time, "The same for each engine")
      ->type_name("TIME")
      ->capture_default_str();
  command.add_flag("--no-compare", arguments->no_comparison, "Leave out RapidCheck and stress");
  AddJobsOption(command, plan.jobs, "Runs");
  auto* const save = command.add_flag("--save-traces", plan.save_traces,
                                      "Store a trace where one is missing or no longer fails");
  auto* const list = command.add_flag("--list", arguments->list, "Describe the faults and stop");
  auto* const mutants =
      command.add_option("--mutants", arguments->mutants, "Score random one-line changes instead")
          ->check(CLI::Range(1U, 100'000U))
          ->excludes(names, seeds, save, list);
  command.add_flag("--refresh", arguments->refresh, "Mend each patch that no longer applies")
      ->excludes(names, save, list, mutants);
  return [arguments](const Output& output) { return Dispatch(*arguments, output); };
}

}  // namespace Cli
