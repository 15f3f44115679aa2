// ./testbed fuzz

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <memory>

#include "tools/campaign/Ledger.h"
#include "tools/campaign/Supervisor.h"
#include "tools/cli/CampaignReport.h"
#include "tools/cli/Command.h"
#include "tools/cli/Duration.h"
#include "tools/cli/Process.h"
#include "tools/cli/Stopwatch.h"

namespace Cli {
namespace {

constexpr double kSecondsBetweenLogLines = 60;

struct Arguments {
  std::string time = "8h";
  std::string timeout = "60s";
  std::string folder = "campaign";
  std::vector<std::string> merge;
  uint64_t corpus_megabytes = Campaign::Limits().corpus_bytes >> 20;
  Campaign::Plan plan;
};

double SecondsIn(std::string_view option, std::string_view text) {
  return std::chrono::duration<double>(ParseDuration(option, text)).count();
}

class Narrator {
 public:
  Narrator(const Campaign::Folder& folder, const Output& output)
      : folder_(folder), output_(output), next_id_(Campaign::Ledger(folder).Read().next_id) {}

  void Show(const Campaign::State& state) {
    const Campaign::Index index = Campaign::Ledger(folder_).Read();
    for (const Campaign::Finding& finding : index.findings) {
      if (finding.id >= next_id_) output_.Say(Headline(finding));
    }
    next_id_ = index.next_id;
    if (isatty(STDERR_FILENO) != 0) {
      ShowProgress(ProgressLine(folder_, state, index));
    } else if (since_logged_.Seconds() >= kSecondsBetweenLogLines) {
      fmt::print(stderr, "{}\n", ProgressLine(folder_, state, index));
      since_logged_ = {};
    }
  }

 private:
  const Campaign::Folder& folder_;
  const Output& output_;
  uint64_t next_id_;
  Stopwatch since_logged_;
};

ExitCode Fuzz(const Arguments& arguments, const Output& output) {
  Campaign::Plan plan = arguments.plan;
  plan.seconds = SecondsIn("--time", arguments.time);
  plan.limits.timeout_seconds = std::llround(std::ceil(SecondsIn("--timeout", arguments.timeout)));
  plan.limits.corpus_bytes = arguments.corpus_megabytes << 20;
  plan.merge.assign(arguments.merge.begin(), arguments.merge.end());

  const Workspace workspace;
  const Campaign::Folder folder = Campaign::Folder::OpenOrCreate(arguments.folder);
  Narrator narrator(folder, output);
  try {
    Campaign::Supervise(folder, workspace, plan,
                        {[&](const std::string& event) { output.Say(event); },
                         [&](const Campaign::State& state) { narrator.Show(state); }});
  } catch (const Interrupted&) {
    ReportCampaign(folder, output);
    output.Say("Stopped. The same command resumes.");
    std::fflush(stdout);
    throw;
  }
  return ReportCampaign(folder, output);
}

}  // namespace

Action DefineFuzz(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  Campaign::Plan& plan = arguments->plan;
  command.description("Run or resume a fuzzing campaign over every target, in both builds");
  command.add_option("--time", arguments->time, "How long to run; a stopped run gets the rest")
      ->type_name("TIME")
      ->capture_default_str();
  AddJobsOption(command, plan.jobs, "Fuzzers");
  command.add_option("--dir", arguments->folder, "The campaign's folder")
      ->type_name("DIR")
      ->capture_default_str();
  command
      .add_option("--merge", arguments->merge, "First add the inputs of these campaigns or corpora")
      ->check(CLI::ExistingDirectory);
  command.add_flag("--rebuild", plan.rebuild,
                   "Resume with the checkout's code, not the campaign's");
  command.add_option("--timeout", arguments->timeout, "An input that runs longer is a hang")
      ->type_name("TIME")
      ->capture_default_str();
  command.add_option("--memory-limit", plan.limits.memory_megabytes, "MiB that one fuzzer may use")
      ->check(CLI::Range(64, 1 << 20))
      ->capture_default_str();
  command
      .add_option("--corpus-limit", arguments->corpus_megabytes, "MiB of inputs for each target")
      ->check(CLI::Range(1, 1 << 20))
      ->capture_default_str();
  return [arguments](const Output& output) { return Fuzz(*arguments, output); };
}

}  // namespace Cli
