// ./testbed check

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>

#include "tools/cli/Command.h"
#include "tools/cli/Duration.h"
#include "tools/cli/Evidence.h"
#include "tools/cli/ReplayJob.h"
#include "tools/cli/Stage.h"
#include "tools/cli/Stopwatch.h"

namespace Cli {
namespace {

using Seconds = std::chrono::duration<double>;

struct Arguments {
  std::string time = "60s";
  size_t jobs = 0;
  uint32_t seed = 0;
  std::string folder = "findings";
};

std::string Summarise(const Models::Tally& tally) {
  std::string text;
  const auto add = [&](const char* count, const char* words) {
    if (tally.Count(count) == 0) return;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", tally.Count(count), words);
  };
  add("tests", "tests");
  add(tally.Count("programs") != 0 ? "programs" : "inputs", "programs");
  add("operations", "operations");
  add("compiled programs", "programs");
  add("runs", "runs");
  return text;
}

class Check {
 public:
  Check(const Arguments& arguments, const Output& output)
      : arguments_(arguments),
        output_(output),
        time_(ParseDuration("--time", arguments.time)),
        next_seed_(arguments.seed) {}

  ExitCode Run() {
    std::vector<std::string> programs;
    for (const Stage& stage : CheckStages()) {
      for (const char* const build : stage.builds) {
        std::ranges::copy(stage.Needs(build), std::back_inserter(programs));
      }
    }
    for (const char* const build : kBuilds) programs.push_back(ReplayerOf(build));
    output_.Say("Building the checked and unchecked test-beds. The first time takes minutes.");
    workspace_.Build(programs);
    output_.Say(fmt::format("Checking both for {:g} s under ASan and UBSan (--jobs {} --seed {}).",
                            time_.count(), arguments_.jobs, arguments_.seed));
    stopwatch_ = {};
    for (const Stage& stage : CheckStages()) {
      if (const std::optional<Job> failed = RunStage(stage)) return ConcludeFinding(*failed);
    }
    return ConcludeHeld();
  }

 private:
  [[nodiscard]] Seconds Elapsed() const { return Seconds(stopwatch_.Seconds()); }

  // Gives the first job that failed.
  std::optional<Job> RunStage(const Stage& stage) {
    const size_t count = std::max(stage.builds.size(), stage.share == 0 ? 0 : arguments_.jobs);
    const size_t rounds = (count + arguments_.jobs - 1) / arguments_.jobs;
    // However long the untimed stages took, the others still get a fair part.
    const Seconds left = std::max(time_ - Elapsed(), time_ / 4);
    const auto each = duration_cast<std::chrono::milliseconds>(left * stage.share / rounds);
    std::vector<Job> jobs;
    std::vector<Process> processes;
    for (size_t i = 0; i < count; ++i) {
      jobs.push_back({&stage, stage.builds[i % stage.builds.size()], scratch_.NewFolder()});
      processes.push_back(jobs.back().Prepare(workspace_, each, next_seed_++));
    }
    const std::vector<int> exit_codes = RunAll(processes, arguments_.jobs, [&](size_t) {
      ShowProgress(
          fmt::format("{:.0f} s of {:g} s: {}", Elapsed().count(), time_.count(), stage.title));
    });

    std::optional<Job> failed;
    Models::Tally covered;
    for (size_t i = 0; i < count; ++i) {
      const Models::Tally tally = jobs[i].Covered();
      const bool held = jobs[i].Held(exit_codes[i]);
      if (held) jobs[i].RequireWork();
      if (!held && !failed) failed = jobs[i];
      covered += tally;
      stages_.push_back({{"stage", stage.title},
                         {"build", jobs[i].build},
                         {"verdict", held ? "held" : "finding"},
                         {"counts", tally.counts}});
    }
    total_ += covered;
    output_.Say(
        fmt::format("  {:<23}{}", stage.title, failed ? "FAILED" : "held: " + Summarise(covered)));
    return failed;
  }

  [[nodiscard]] std::vector<std::string> MissedStates() const {
    std::vector<std::string> missed;
    for (const auto& [name, reached] : total_.states) {
      if (!reached) missed.push_back(name);
    }
    return missed;
  }

  [[nodiscard]] Json Result(const char* verdict) const {
    return {{"verdict", verdict},
            {"seconds", Elapsed().count()},
            {"seed", arguments_.seed},
            {"jobs", stages_},
            {"states", total_.states.size()},
            {"states_not_reached", MissedStates()}};
  }

  ExitCode ConcludeHeld() {
    output_.Say(fmt::format(
        "No fault found in {:.0f} s. The collector agreed with the model on {} programs:\n"
        "{} operations, {} collections, {} steps, {} objects made and {} moves.\n"
        "They reached {} of its {} states; --json lists any others.",
        Elapsed().count(), total_.Count("programs"), total_.Count("operations"),
        total_.Count("collections"), total_.Count("steps"), total_.Count("objects_created"),
        total_.Count("objects_moved"), total_.states.size() - MissedStates().size(),
        total_.states.size()));
    output_.Give(Result("held"));
    return ExitCode::kHeld;
  }

  ExitCode ConcludeFinding(const Job& job) {
    const Evidence evidence = KeepEvidence(job, workspace_, scratch_, arguments_.folder);
    output_.Say(fmt::format("{}Fault found by {}, in the {} build.", evidence.text,
                            job.stage->title, evidence.json.value("build", "")));
    Json result = Result("finding");
    result["finding"] = evidence.json;
    output_.Give(result);
    return ExitCode::kFinding;
  }

  const Arguments& arguments_;
  const Output& output_;
  const Seconds time_;
  const Workspace workspace_;
  Scratch scratch_;
  uint32_t next_seed_;
  Stopwatch stopwatch_;
  Models::Tally total_;
  Json stages_ = Json::array();
};

}  // namespace

Action DefineCheck(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.description(
      "Run the regressions, properties, compiled programs and fuzzers, and give one verdict");
  command.add_option("--time", arguments->time, "How long to search, once all is built")
      ->type_name("TIME")
      ->capture_default_str();
  AddJobsOption(command, arguments->jobs);
  AddSeedOption(command, arguments->seed);
  command.add_option("--dir", arguments->folder, "Where a finding is saved")
      ->type_name("DIR")
      ->capture_default_str();
  return [arguments](const Output& output) { return Check(*arguments, output).Run(); };
}

}  // namespace Cli
