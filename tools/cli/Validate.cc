// ./testbed validate

#include <fmt/format.h>

#include <memory>

#include "models/runner/Input.h"
#include "tools/cli/Command.h"
#include "tools/cli/Duration.h"
#include "tools/cli/Stopwatch.h"
#include "tools/cli/ValidateReport.h"
#include "tools/cli/Workspace.h"
#include "tools/validate/Validation.h"

namespace Cli {
namespace {

struct Arguments {
  std::string patch;
  std::string base;
  std::string trace;
  std::string time = "20s";
  size_t jobs = 0;
  uint32_t seed = 0;
  size_t rounds = 5;
  std::string scale = "small";
  std::string folder;
  std::vector<std::string> only;
};

Validate::Options OptionsOf(const Arguments& arguments) {
  Validate::Options options = {
      .search = {ParseDuration("--time", arguments.time), arguments.jobs, arguments.seed},
      .rounds = arguments.rounds,
      .scale = arguments.scale,
      .findings = arguments.folder.empty() ? Copy::CacheFolder() / "findings"
                                           : std::filesystem::absolute(arguments.folder),
      .trace = std::nullopt,
      .only = arguments.only};
  if (!arguments.trace.empty()) options.trace = Models::ReadInput(arguments.trace).program;
  return options;
}

ExitCode RunValidate(const Arguments& arguments, const Output& output) try {
  const Stopwatch spent;
  const Validate::Options options = OptionsOf(arguments);
  const Validate::Change change =
      Validate::ReadChange(Workspace().Root(), arguments.patch, arguments.base);
  output.Say(fmt::format(
      "Validating {} in a copy: {} (--seed {}).", change.title,
      change.paths.size() == 1 ? change.paths[0] : fmt::format("{} files", change.paths.size()),
      arguments.seed));
  const Validate::Report report = Validate::Run(
      change, options,
      [&](const std::string& doing) {
        ShowProgress(fmt::format("{:.0f} s: {}", spent.Seconds(), doing));
      },
      [&](const Validate::StageResult& stage) { output.Say(Describe(stage)); });
  output.Say(Describe(report));
  Json json = ToJson(report);
  if (!change.ExpectedVerdict().empty()) json["expected_verdict"] = change.ExpectedVerdict();
  json.update({{"files", change.paths}, {"seed", arguments.seed}, {"seconds", spent.Seconds()}});
  output.Give(json);
  return ExitCodeOf(report);
} catch (const Copy::BuildError& error) {
  return output.Refuse({std::string("the changed code does not compile:\n") + error.what()});
}

}  // namespace

Action DefineValidate(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  // An unset shell variable must not turn into another change than the one that was meant.
  const auto not_empty = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
  command.description("Apply a change to a copy, and say whether it is safe and what it costs");
  command.add_option("PATCH", arguments->patch, "A patch, or - (default: the uncommitted changes)")
      ->check(not_empty)
      ->type_name("FILE");
  command
      .add_option("--base", arguments->base,
                  "Judge all changes since this revision; with PATCH, apply it there")
      ->check(not_empty)
      ->type_name("REV");
  command.add_option("--trace", arguments->trace, "Only run this trace on the changed code")
      ->type_name("FILE");
  command.add_option("--only", arguments->only, "Run only these stages, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(
          std::vector<std::string>(Validate::kStageNames.begin(), Validate::kStageNames.end())))
      ->excludes("--trace");
  command
      .add_option(
          "--time", arguments->time,
          "How long the properties and fuzzers search; compiled programs get half as long again")
      ->type_name("TIME")
      ->capture_default_str();
  AddJobsOption(command, arguments->jobs);
  AddSeedOption(command, arguments->seed);
  command
      .add_option("--rounds", arguments->rounds, "Runs of each benchmark on each side; 0 for none")
      ->check(CLI::Range(0, 1000))
      ->capture_default_str();
  command.add_option("--scale", arguments->scale, "The size of the benchmarks")
      ->check(CLI::IsMember({"small", "full"}))
      ->capture_default_str();
  command
      .add_option("--dir", arguments->folder,
                  "Where a finding is saved (default: the cache folder)")
      ->type_name("DIR");
  return [arguments](const Output& output) { return RunValidate(*arguments, output); };
}

}  // namespace Cli
