#include "tools/validate/Search.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>
#include <stdexcept>

#include "models/harness/Costs.h"
#include "models/runner/Files.h"
#include "models/runner/Input.h"
#include "tools/cli/ReplayJob.h"
#include "tools/compiled/Execute.h"

namespace Validate {
namespace {

namespace fs = std::filesystem;

constexpr double kBusyShare = 0.6;
constexpr double kMostStretch = 10;

const Cli::Stage& EngineOf(const SearchStage& stage) {
  for (const Cli::Stage& known : Cli::CheckStages()) {
    if (std::string_view(known.program) == stage.program) return known;
  }
  return Cli::kExploreStage;
}

// Independent of what ran before, so that a stage searches alike when it runs alone.
uint32_t SeedOf(uint32_t run_seed, std::string_view stage, size_t task) {
  std::vector<uint32_t> words = {run_seed, static_cast<uint32_t>(task)};
  words.insert(words.end(), stage.begin(), stage.end());
  uint32_t seed = 0;
  std::seed_seq(words.begin(), words.end()).generate(&seed, &seed + 1);
  // Given 0, libFuzzer draws its own.
  return std::max<uint32_t>(seed, 1);
}

// The fuzz flavour traces no comparisons, for speed. A change's own are the ones worth learning.
Copy::BuildOptions OptionsFor(std::string_view program, const Change& change) {
  if (!program.ends_with("fuzzer")) return {};
  std::set<std::string> files = change.LibraryFiles(".cc");
  if (!change.LibraryFiles(".h").empty()) {
    for (const auto& [path, file] : change.after) {
      if (path.starts_with("src/") && path.ends_with(".cc")) files.insert(path);
    }
  }
  if (files.empty()) return {};
  return {.flags = {Copy::FlagsForFiles(files, "-fsanitize-coverage=trace-cmp")}};
}

std::vector<std::string> LabelsOf(const SearchStage& stage) {
  const Cli::Stage& engine = EngineOf(stage);
  std::vector<std::string> labels;
  for (const std::string& build : stage.builds) {
    for (const std::string& name : engine.Needs(build)) labels.push_back("//tools/cli:" + name);
    if (engine.engine == Cli::Stage::kGoogleTest) {
      labels.push_back("//tools/cli:" + Cli::ReplayerOf(build));
    }
  }
  return labels;
}

std::optional<Models::Program> ProgramLeftBy(const Cli::Job& job) {
  const std::vector<fs::path> artifacts = job.Artifacts();
  if (artifacts.empty()) return std::nullopt;
  return Models::ReadInput(artifacts.front(), artifacts.front().extension() != ".trace").program;
}

}  // namespace

size_t Search::TaskCount(const SearchStage& stage) const {
  const bool divisible = stage.share != 0 || &EngineOf(stage) == &Cli::kExploreStage;
  return std::max(stage.builds.size(), divisible ? options_.jobs : 0);
}

Cli::Process Search::Prepare(Side side, const SearchStage& stage, const Task& task) {
  const Cli::Workspace workspace =
      workshop_.Build(side, LabelsOf(stage), OptionsFor(stage.program, workshop_.GetChange()));
  const size_t rounds = (TaskCount(stage) + options_.jobs - 1) / options_.jobs;
  Cli::Process process = task.job.Prepare(
      workspace, duration_cast<std::chrono::milliseconds>(options_.time * stage.share / rounds),
      task.seed);
  process.environment[Models::kWaiverVariable] = ToText(waivers_);
  if (task.job.stage == &Cli::kExploreStage) {
    Cli::AssignShard(process, "quick", task.index, TaskCount(stage));
  }
  return process;
}

bool Search::FailsAgain(Side side, const SearchStage& stage, Task task) try {
  task.job.folder = workshop_.GetScratch().NewFolder();
  const Cli::Process process = Prepare(side, stage, task);
  workshop_.Show(fmt::format("{}, again", stage.title));
  return !task.job.Held(Cli::Run(process));
} catch (const Copy::BuildError&) {
  return false;
}

std::string Search::Record(const std::string& stage, const Ruling& ruling) {
  const Models::Finding& finding = ruling.finding;
  if (!ruling.cost.empty()) {
    waivers_.insert(ruling.cost);
    const std::string check = "the test-bed's " + ruling.cost + " check";
    if (ruling.older) {
      report_.warnings.push_back(
          fmt::format("The unchanged code fails {} too: {}", check, finding.Difference()));
    } else {
      report_.costs.push_back({check, finding.Difference()});
    }
    return "cost";
  }
  const Fault fault{stage, finding.Kind() + ": " + finding.Difference(), finding.log, finding};
  return ruling.older ? report_.Doubt(fault, kOlder) : report_.Blame(fault);
}

// A cost may hide a fault later in the same program. Gives "held" if the program does not fail.
std::string Search::Settle(const std::string& stage, const Models::Program& program,
                           const std::string& build) {
  while (const std::optional<Ruling> ruling = Judge(workshop_, program, build, waivers_)) {
    if (std::string outcome = Record(stage, *ruling); outcome != "cost") return outcome;
  }
  return "held";
}

// Replays what a job of the allocators left.
bool Search::InputFails(Side side, const Cli::Job& job) try {
  const char* const replayer = job.stage->replayer->program;
  const std::string name = fmt::format("{}_{}", replayer, job.build);
  const Cli::Workspace workspace =
      workshop_.Build(side, {"//tools/cli:" + name}, OptionsFor(replayer, workshop_.GetChange()));
  const fs::path folder = workshop_.GetScratch().NewFolder();
  fs::copy_file(job.Artifacts().front(), folder / "input");
  Cli::Process process{.arguments = {workspace.PathOf(name), folder / "input"},
                       .directory = folder,
                       .output = folder / "log"};
  if (job.stage->engine == Cli::Stage::kLibFuzzer)
    process.arguments.emplace_back(Cli::kFuzzerTimeout);
  workshop_.Show("replaying a finding");
  return Cli::Run(process) != 0;
} catch (const Copy::BuildError&) {
  return false;
}

// Gives nothing if the input holds when it is replayed alone.
std::optional<std::string> Search::BlameInput(Fault fault, const Cli::Job& job) {
  fault.input = AllocatorInput{Models::ReadFile(job.Artifacts().front()),
                               Models::FuzzerCommand(*job.stage->replayer, job.build)};
  // Whatever interrupts the judging, the input is then saved.
  report_.fault = fault;
  const bool fails = InputFails(Side::kAfter, job);
  const bool older = fails && InputFails(Side::kBefore, job);
  report_.fault.reset();
  if (!fails) return std::nullopt;
  return older ? report_.Doubt(fault, kOlder) : report_.Blame(fault);
}

// The search has already reduced it, and seen it fail more than once.
std::string Search::BlameCompiled(const std::string& stage, const Compiled::Finding& finding) {
  const Fault fault = {.stage = stage,
                       .summary = finding.Describe(),
                       .log = finding.failure.log + ToText(finding),
                       .compiled = finding};
  // Whatever interrupts the judging, the finding is then saved.
  report_.fault = fault;
  bool older = false;
  try {
    const std::string library = Compiled::kLibrary;
    Compiled::Toolchain toolchain(
        workshop_.Build(Side::kBefore, {"//tools/cli:" + library}).PathOf(library));
    workshop_.Show("replaying a finding");
    older = Compiled::Replay(toolchain, finding).has_value();
  } catch (const Copy::BazelError&) {
    throw;
  } catch (const std::runtime_error& error) {
    report_.warnings.push_back(
        fmt::format("The finding could not be tried on the unchanged code: {}", error.what()));
  }
  report_.fault.reset();
  return older ? report_.Doubt(fault, kOlder) : report_.Blame(fault);
}

std::string Search::Blame(const SearchStage& stage, const Task& task, const Waivers& ran_with) {
  const Cli::Job& job = task.job;
  if (job.stage->engine == Cli::Stage::kCompiled) {
    return BlameCompiled(stage.title, Compiled::ReadFinding(job.Artifacts().front()));
  }
  Fault fault{stage.title, fmt::format("it failed in the {} build", job.build), job.Log()};
  if (job.stage->replayer != nullptr && !job.Artifacts().empty()) {
    if (const std::optional<std::string> outcome = BlameInput(fault, job)) return *outcome;
  } else if (const std::optional<Models::Program> program = ProgramLeftBy(job)) {
    fault.finding = Models::FromTrace(Models::ReadFile(job.Artifacts().front()));
    // Whatever interrupts the judging, the finding is then saved as it came.
    report_.fault = fault;
    std::string outcome;
    try {
      outcome = Settle(stage.title, *program, job.build);
    } catch (const Copy::BazelError&) {
      throw;
    } catch (const std::runtime_error& error) {
      fault.log += error.what();
    }
    if (outcome != "unsafe") report_.fault.reset();
    if (!outcome.empty() && (outcome != "held" || waivers_ != ran_with)) return outcome;
    // Only the whole stage shows it.
    fault.finding.reset();
  }
  if (!FailsAgain(Side::kAfter, stage, task)) return report_.Doubt(fault, kUnsteady);
  return FailsAgain(Side::kBefore, stage, task) ? report_.Doubt(fault, kOlder)
                                                : report_.Blame(fault);
}

void Search::BuildAhead(std::span<const SearchStage> stages) {
  std::set<std::string> labels;
  for (const SearchStage& stage : stages) {
    if (EngineOf(stage).engine == Cli::Stage::kLibFuzzer) continue;
    for (const std::string& label : LabelsOf(stage)) labels.insert(label);
  }
  workshop_.Build(Side::kAfter, std::vector<std::string>(labels.begin(), labels.end()));
}

StageResult Search::Run(const SearchStage& stage) {
  std::vector<Task> tasks;
  std::vector<Cli::Process> processes;
  for (size_t i = 0; i < TaskCount(stage); ++i) {
    const std::string& build = stage.builds[i % stage.builds.size()];
    tasks.push_back({{&EngineOf(stage), build, workshop_.GetScratch().NewFolder()},
                     i,
                     SeedOf(options_.seed, stage.title, i)});
    processes.push_back(Prepare(Side::kAfter, stage, tasks.back()));
  }
  const std::vector<int> exit_codes =
      Cli::RunAll(processes, options_.jobs, [&](size_t) { workshop_.Show(stage.title); });

  StageResult result{stage.title, "held"};
  const Waivers ran_with = waivers_;
  for (const Task& task : tasks) {
    result.covered += task.job.Covered();
    if (task.job.Held(exit_codes[task.index])) {
      task.job.RequireWork();
      if (stage.program == std::string_view("fuzzer"))
        corpora_.push_back(task.job.folder / "corpus");
      continue;
    }
    if (std::string outcome = Blame(stage, task, ran_with); outcome != "held")
      result.outcome = outcome;
    if (report_.fault) return result;
  }
  if (result.outcome != "held") return result;
  if (waivers_ != ran_with) return Run(stage);

  // A fuzzer stops by the clock, so on a busy machine it has searched far less than was asked.
  const double asked = std::chrono::duration<double, std::micro>(options_.time).count() *
                       stage.share * options_.jobs;
  const double share_of_cores = result.covered.Count("microseconds") / asked;
  if (stage.stretched || stage.program != std::string_view("fuzzer") || share_of_cores == 0 ||
      share_of_cores > kBusyShare) {
    return result;
  }
  SearchStage longer = stage;
  longer.share /= std::max(share_of_cores, 1 / kMostStretch);
  longer.stretched = true;
  // It has the same seeds, so it covers the short run again, and an idle machine can repeat it.
  return Run(longer);
}

StageResult Search::Replay(const Models::Program& program, const std::string& build) {
  const std::string title = "the trace, " + build;
  return {title, Settle(title, program, build)};
}

}  // namespace Validate
