// ./testbed replay

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <stdexcept>

#include "models/minimizer/Signature.h"
#include "models/runner/Input.h"
#include "tools/cli/Command.h"
#include "tools/cli/CompiledFindings.h"
#include "tools/cli/Duration.h"
#include "tools/cli/ReplayJob.h"

namespace Cli {
namespace {

struct Arguments {
  std::vector<std::string> files;
  std::string build;
  std::string timeout;
  std::string library;
  bool bytes = false;
  bool bisect = false;
};

struct Case {
  std::string file;
  std::shared_ptr<const Models::Input> input;
  std::string build;
};

std::optional<size_t> LineOf(const Case& replayed, const Models::Finding& finding) {
  const std::vector<size_t>& lines = replayed.input->lines;
  if (finding.operation >= lines.size()) return std::nullopt;
  return lines[finding.operation];
}

std::string Describe(const Case& replayed, const std::optional<Models::Finding>& finding) {
  const Models::Program& program = replayed.input->program;
  const std::string& recorded = program.provenance.oracle;
  const std::string note = recorded.empty() || (finding && finding->Kind() == recorded)
                               ? ""
                               : fmt::format("; the recorded failure was {}", recorded);
  if (!finding) {
    return fmt::format("{}: held in the {} build ({} operations{}{})", replayed.file,
                       replayed.build, program.operations.size(),
                       replayed.input->is_text ? "" : ", read as bytes", note);
  }
  const std::optional<size_t> line = LineOf(replayed, *finding);
  return fmt::format("{}{}ASSERTION FAILED: {}\n{}{}: in the {} build, at {}: {}{}", finding->log,
                     replayed.input->is_text ? "" : "Read as bytes:\n" + Models::ToTrace(*finding),
                     finding->Kind(), replayed.file, line ? fmt::format(":{}", *line) : "",
                     replayed.build, Models::DescribeOperation(*finding), finding->Difference(),
                     note);
}

Json ToJson(const Case& replayed, const std::optional<Models::Finding>& finding) {
  Json result = {{"file", replayed.file},
                 {"format", replayed.input->is_text ? "text" : "bytes"},
                 {"build", replayed.build},
                 {"operations", replayed.input->program.operations.size()},
                 {"verdict", finding ? "finding" : "held"}};
  if (finding) {
    const std::optional<size_t> line = LineOf(replayed, *finding);
    result["line"] = line ? Json(*line) : Json();
    result.update(Cli::ToJson(*finding));
  }
  return result;
}

void AddCompiled(const std::string& file, const std::string& chosen,
                 std::vector<CompiledCase>& cases) {
  Compiled::Finding finding = Compiled::ReadFinding(file);
  const std::string wanted = chosen.empty() ? finding.build.Checking() : chosen;
  for (const bool checked : {true, false}) {
    finding.build.checked = checked;
    if (wanted == "both" || wanted == finding.build.Checking()) cases.push_back({file, finding});
  }
}

ExitCode Replay(const Arguments& arguments, const Output& output) {
  ReplayOptions options;
  if (!arguments.timeout.empty())
    options.hang_limit = ParseDuration("--timeout", arguments.timeout);

  // Every file is read before anything is built or run, so that a typo costs no time.
  std::vector<Case> cases;
  std::vector<CompiledCase> compiled;
  std::vector<std::string> errors;
  std::set<std::string> replayers;
  for (const std::string& file : arguments.files) {
    try {
      if (Compiled::IsFinding(file) && !arguments.bytes) {
        AddCompiled(file, arguments.build, compiled);
        continue;
      }
      const auto input = std::make_shared<Models::Input>(Models::ReadInput(file, arguments.bytes));
      if (arguments.bisect && input->program.provenance.oracle.empty()) {
        throw std::runtime_error(file + ": it records no failure to look for; minimize writes one");
      }
      for (const std::string& build : BuildsFor(file, input->program, arguments.build)) {
        cases.push_back({file, input, build});
        replayers.insert(ReplayerOf(build));
      }
    } catch (const std::runtime_error& error) {
      errors.emplace_back(error.what());
    }
  }
  if (!errors.empty()) return output.Refuse(errors);

  const Workspace workspace;
  if (!replayers.empty()) workspace.Build({replayers.begin(), replayers.end()});
  Scratch scratch;
  std::vector<Process> processes;
  for (const Case& replayed : cases) {
    options.build = replayed.build;
    processes.push_back(PrepareReplay(workspace, scratch, replayed.input->program, options));
  }
  const std::vector<int> exit_codes = RunAll(processes, CountCores(), [&](size_t ended) {
    ShowProgress(fmt::format("Replayed {} of {}", ended, cases.size()));
  });

  size_t failed = 0;
  size_t as_recorded = 0;
  Json results = Json::array();
  for (size_t i = 0; i < cases.size(); ++i) {
    const std::optional<Models::Finding> finding = ResultOfReplay(processes[i], exit_codes[i]);
    failed += finding.has_value();
    as_recorded += finding && Models::IsAsRecorded(cases[i].input->program.provenance,
                                                   finding->program.provenance);
    output.Say(Describe(cases[i], finding));
    results.push_back(ToJson(cases[i], finding));
  }
  for (const Json& result : ReplayCompiled(compiled, arguments.library, output)) {
    // Which oracle sees the damage varies from run to run, so any failure is the recorded one.
    failed += result["verdict"] == "finding";
    as_recorded += result["verdict"] == "finding";
    results.push_back(result);
  }
  if (arguments.files.size() > 1) {
    output.Say(fmt::format("{} of {} replays held.", results.size() - failed, results.size()));
  }
  if (arguments.bisect && failed != 0 && as_recorded == 0) {
    output.Say("That is not the recorded failure, and may hide it: this commit cannot be judged.");
    output.Give({{"verdict", "cannot tell"}, {"results", results}});
    return ExitCode::kCannotTell;
  }
  output.Give({{"verdict", failed == 0 ? "held" : "finding"}, {"results", results}});
  return failed == 0 ? ExitCode::kHeld : ExitCode::kFinding;
}

}  // namespace

Action DefineReplay(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.description("Run text traces, fuzzer inputs or compiled findings, and name what fails");
  command
      .add_option("FILE", arguments->files,
                  "A trace, an input that the fuzzer saved, or a .cpp finding")
      ->required();
  command
      .add_option("--build", arguments->build, "By default the trace's recorded build, else both")
      ->check(CLI::IsMember({kBuilds[0], kBuilds[1], "both"}));
  command.add_flag("--bytes", arguments->bytes,
                   "Read the files as bytes, even if they look like text");
  command
      .add_option("--timeout", arguments->timeout,
                  "An operation that runs longer is a hang (10s; 5m in a trace with large counts)")
      ->type_name("TIME");
  AddLibraryOption(command, arguments->library);
  command.add_flag("--bisect", arguments->bisect,
                   "For git bisect run: exit with 1 only for the recorded failure, 0 if the trace "
                   "holds, else 125");
  return [arguments](const Output& output) { return Replay(*arguments, output); };
}

}  // namespace Cli
