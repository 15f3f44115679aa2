// ./testbed compiled

#include <fmt/core.h>

#include <map>
#include <memory>
#include <set>

#include "tools/cli/Command.h"
#include "tools/cli/CompiledFindings.h"
#include "tools/cli/Duration.h"
#include "tools/cli/Stage.h"
#include "tools/cli/Stopwatch.h"
#include "tools/compiled/Toolchain.h"

namespace Cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string time = "5m";
  size_t jobs = 0;
  uint32_t seed = 0;
  std::string folder = "findings";
  std::string library;
  bool first = false;
};

class CompiledSearch {
 public:
  CompiledSearch(const Arguments& arguments, const Output& output)
      : arguments_(arguments), output_(output), time_(ParseDuration("--time", arguments.time)) {}

  ExitCode Run() {
    output_.Say("Building the generator and the library. The first time takes minutes.");
    workspace_.Build({Compiled::kRunner});
    const fs::path library = LibraryToTest(workspace_, arguments_.library);
    std::vector<Process> processes;
    for (size_t i = 0; i < arguments_.jobs; ++i) {
      jobs_.push_back({&kCompiledStage, kCompiledStage.builds.front(), scratch_.NewFolder()});
      Process& process =
          processes.emplace_back(jobs_.back().Prepare(workspace_, time_, arguments_.seed + i));
      process.arguments = {process.arguments.front(), library};
      if (!arguments_.first) process.arguments.emplace_back("--keep-going");
    }
    output_.Say(
        fmt::format("Compiling and running generated programs for {:g} s (--jobs {} --seed {}).",
                    Seconds(), arguments_.jobs, arguments_.seed));
    stopwatch_ = {};
    const std::vector<int> exit_codes = RunAll(processes, arguments_.jobs, [&](size_t) {
      SaveNewFindings();
      ShowProgress(fmt::format("{:.0f} s of {:g} s: {} programs, findings {}", stopwatch_.Seconds(),
                               Seconds(), Covered().Count("compiled programs"), groups_.size()));
    });
    SaveNewFindings();
    for (size_t i = 0; i < jobs_.size(); ++i) {
      if (jobs_[i].Held(exit_codes[i])) jobs_[i].RequireWork();
      if (exit_codes[i] > 1) output_.Say("A search ended early:\n" + jobs_[i].Log());
    }
    return Conclude();
  }

 private:
  struct Group {
    Compiled::Finding finding;
    fs::path file;
    double seconds;
  };

  [[nodiscard]] double Seconds() const { return std::chrono::duration<double>(time_).count(); }

  [[nodiscard]] Models::Tally Covered() const {
    Models::Tally covered;
    for (const Job& job : jobs_) covered += job.Covered();
    return covered;
  }

  // At once, so that Ctrl-C loses none.
  void SaveNewFindings() {
    for (const Job& job : jobs_) {
      for (const fs::path& artifact : job.Artifacts()) {
        if (!seen_.insert(artifact).second) continue;
        const Compiled::Finding finding = Compiled::ReadFinding(artifact);
        if (groups_.contains(finding.group)) continue;
        const fs::path file =
            SaveFinding(finding, fs::absolute(arguments_.folder).lexically_normal());
        groups_[finding.group] = {finding, file, stopwatch_.Seconds()};
        output_.Say(fmt::format("\nFinding {}, in {} lines\n  {}\n  {}", finding.group,
                                finding.Lines(), finding.Describe(), ReplayCommandFor(file)));
      }
    }
  }

  [[nodiscard]] std::string ReplayCommandFor(const fs::path& file) const {
    std::string command = Models::ReplayCommand(file);
    if (arguments_.library.empty()) return command;
    return command + " --library " +
           Models::QuoteForShell(fs::absolute(arguments_.library).native());
  }

  ExitCode Conclude() {
    const Models::Tally covered = Covered();
    const double seconds = stopwatch_.Seconds();
    const uint64_t programs = covered.Count("compiled programs");
    output_.Say(fmt::format(
        "\n{} programs in {} files, {:.2f} a second; {} more were too large to judge.\n"
        "Their {} runs had {} cycles, {} of them young, and {} moves.",
        programs, covered.Count("files"), static_cast<double>(programs) / seconds,
        covered.Count("discarded programs"), covered.Count("runs"), covered.Count("cycles"),
        covered.Count("young cycles"), covered.Count("moves")));
    Json findings = Json::array();
    for (const auto& [name, group] : groups_) {
      const uint64_t hits = covered.Count(Compiled::kHitsPrefix + name);
      output_.Say(fmt::format("  {:>4} failed as {}", hits, name));
      Json json = ToJson(group.finding);
      json.update({{"hits", hits},
                   {"seconds", group.seconds},
                   {"file", group.file.native()},
                   {"replay", ReplayCommandFor(group.file)}});
      findings.push_back(json);
    }
    output_.Say(groups_.empty() ? "No fault found."
                                : fmt::format("Groups of findings: {}.", groups_.size()));
    output_.Give({{"verdict", groups_.empty() ? "held" : "finding"},
                  {"seconds", seconds},
                  {"seed", arguments_.seed},
                  {"counts", covered.counts},
                  {"findings", findings}});
    return groups_.empty() ? ExitCode::kHeld : ExitCode::kFinding;
  }

  const Arguments& arguments_;
  const Output& output_;
  const std::chrono::milliseconds time_;
  const Workspace workspace_;
  Scratch scratch_;
  Stopwatch stopwatch_;
  std::vector<Job> jobs_;
  std::set<fs::path> seen_;
  std::map<std::string, Group> groups_;
};

}  // namespace

Action DefineCompiled(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.description("Generate C++ programs, and compare each with a run that never collects");
  command.add_option("--time", arguments->time, "How long to search, once all is built")
      ->type_name("TIME")
      ->capture_default_str();
  AddJobsOption(command, arguments->jobs);
  AddSeedOption(command, arguments->seed);
  command.add_option("--dir", arguments->folder, "Where findings are saved")
      ->type_name("DIR")
      ->capture_default_str();
  AddLibraryOption(command, arguments->library);
  command.add_flag("--first", arguments->first, "End each job at its first finding");
  return [arguments](const Output& output) { return CompiledSearch(*arguments, output).Run(); };
}

}  // namespace Cli
