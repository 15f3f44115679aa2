// ./testbed explain

#include <fmt/core.h>

#include <memory>
#include <stdexcept>

#include "models/explain/Page.h"
#include "models/runner/Files.h"
#include "tools/cli/Command.h"
#include "tools/cli/Recorder.h"
#include "tools/cli/Subject.h"

namespace Cli {
namespace {

constexpr size_t kMostOperations = 10'000;

struct Arguments {
  Subject subject;
  std::string html;
};

std::string RunGraphviz(Scratch& scratch, const std::string& graph) {
  ShowProgress("Laying out the graph");
  const std::filesystem::path folder = scratch.NewFolder();
  Models::WriteFile(folder / "graph.dot", graph);
  const Process dot = {.arguments = {"/usr/bin/env", "dot", "-Tjson0", folder / "graph.dot"},
                       .output = folder / "layout.json",
                       .errors = folder / "log"};
  if (Run(dot) != 0) throw std::runtime_error("Graphviz failed: " + Models::ReadFile(dot.errors));
  return Models::ReadFile(dot.output);
}

ExitCode Explain(const Arguments& arguments, const Output& output) {
  const Subject& subject = arguments.subject;
  Models::Explanation explanation;
  explanation.file = subject.file;
  explanation.input = Models::ReadInput(subject.file, subject.bytes);
  const Models::Program& program = explanation.input.program;
  if (program.operations.size() > kMostOperations) {
    throw std::runtime_error(
        fmt::format("{}: a page shows at most {} operations; minimize it first", subject.file,
                    kMostOperations));
  }
  subject.CheckDestination("--html", arguments.html);
  const std::vector<ReplayOptions> replays = subject.Replays(program);

  const Workspace workspace;
  workspace.Install("explain");
  Scratch scratch;
  // The verdict comes from a run that nothing watches, so that watching cannot change it.
  ReplayOptions shown = replays.front();
  std::optional<Models::Finding>& finding = explanation.finding;
  for (size_t i = 0; i < replays.size() && !finding; ++i) {
    workspace.Build({ReplayerOf(replays[i].build)});
    ShowProgress("Replaying");
    const Process process = PrepareReplay(workspace, scratch, program, replays[i]);
    finding = ResultOfReplay(process, Run(process));
    if (finding) shown = replays[i];
  }
  explanation.build = shown.build;
  const Models::Finding no_finding = {{program.heap, program.operations, {}}};
  explanation.frames = Models::ParseFrames(
      Record(workspace, scratch, "frames", finding.value_or(no_finding), shown));
  Models::WriteFile(arguments.html, Models::WritePage(explanation, [&](const std::string& graph) {
                      return RunGraphviz(scratch, graph);
                    }));

  Json result = {
      {"verdict", finding ? "finding" : "held"}, {"html", arguments.html}, {"build", shown.build}};
  if (finding) result.update(ToJson(*finding));
  output.Give(result);
  output.Say(finding ? fmt::format("{}: {} in the {} build, at {}: {}", subject.file,
                                   finding->Kind(), shown.build,
                                   Models::DescribeOperation(*finding), finding->Difference())
                     : fmt::format("{}: held", subject.file));
  output.Say(fmt::format("Open {} in a browser.", arguments.html));
  return finding ? ExitCode::kFinding : ExitCode::kHeld;
}

}  // namespace

Action DefineExplain(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.description("Write a page that shows a run step by step, heap and model side by side");
  command.footer("Exit status: 1 if the run fails, 0 if it holds, 2 for bad input and no page.");
  arguments->subject.DefineOptions(command);
  command.add_option("--html", arguments->html, "The page to write")->type_name("OUT")->required();
  return [arguments](const Output& output) { return Explain(*arguments, output); };
}

}  // namespace Cli
