// ./testbed minimize

#include <fmt/core.h>

#include <fstream>
#include <memory>
#include <stdexcept>

#include "models/minimizer/Signature.h"
#include "models/runner/Files.h"
#include "tools/cli/Command.h"
#include "tools/cli/Duration.h"
#include "tools/cli/Recorder.h"
#include "tools/cli/Stopwatch.h"
#include "tools/cli/Subject.h"

namespace Cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  Subject subject;
  std::optional<std::string> output;
  std::optional<std::string> cpp;
  std::string time = "60s";
  bool in_place = false;
};

// As models/runner/ReplayMain.cc writes it.
struct Progress {
  size_t operations = 0;
  size_t trials = 0;
  bool locally_minimal = false;
};

Progress ProgressOf(const Process& process) {
  Progress progress;
  std::ifstream(process.arguments[2] + ".progress") >> progress.operations >> progress.trials >>
      progress.locally_minimal;
  return progress;
}

fs::path ChooseDestination(const Arguments& arguments) {
  const Subject& subject = arguments.subject;
  if (arguments.in_place) return fs::canonical(subject.file);
  fs::path path = arguments.output.value_or(fs::path(subject.file).replace_extension(".min.trace"));
  for (int copy = 2; !arguments.output && fs::exists(fs::symlink_status(path)); ++copy) {
    path = fs::path(subject.file).replace_extension(fmt::format(".min{}.trace", copy));
  }
  subject.CheckDestination("--output", path);
  return path;
}

ExitCode Minimize(const Arguments& arguments, const Output& output) {
  const Subject& subject = arguments.subject;
  const Models::Program program = Models::ReadInput(subject.file, subject.bytes).program;
  const std::chrono::milliseconds patience = ParseDuration("--time", arguments.time);
  const fs::path destination = ChooseDestination(arguments);
  if (arguments.cpp) {
    subject.CheckDestination("--cpp", *arguments.cpp);
    if (fs::weakly_canonical(fs::absolute(*arguments.cpp)) ==
        fs::weakly_canonical(fs::absolute(destination))) {
      throw std::runtime_error("--cpp names the file that the trace goes to");
    }
  }

  const Workspace workspace;
  Scratch scratch;
  for (ReplayOptions options : subject.Replays(program)) {
    workspace.Build({ReplayerOf(options.build)});
    options.shrink = true;
    options.patience = patience;
    const Process process = PrepareReplay(workspace, scratch, program, options);
    const Stopwatch spent;
    const int exit_code = RunAll({&process, 1}, 1, [&](size_t) {
      const Progress progress = ProgressOf(process);
      ShowProgress(progress.trials == 0 ? "Replaying"
                                        : fmt::format("{} operations left after {} trials",
                                                      progress.operations, progress.trials));
    })[0];
    const std::optional<Models::Finding> finding = ResultOfReplay(process, exit_code);
    if (!finding) continue;

    const double seconds = spent.Seconds();
    const Progress progress = ProgressOf(process);
    const Models::Provenance& recorded = program.provenance;
    const bool as_recorded = Models::IsAsRecorded(recorded, finding->program.provenance);
    if (arguments.in_place && !recorded.oracle.empty() && !as_recorded) {
      throw std::runtime_error(fmt::format(
          "{} now fails in another way than it records ({}: {}), so it was not replaced",
          subject.file, finding->Kind(), finding->Difference()));
    }
    // First, so that the result is seen even if it cannot be saved.
    output.Say(fmt::format(
        "{}\nFrom {} operations to {} in {:.1f} s and {} trials; {}.", Models::ToTrace(*finding),
        program.operations.size(), finding->program.operations.size(), seconds, progress.trials,
        progress.locally_minimal ? "locally minimal"
                                 : "it may shrink further, given more --time or another run"));
    if (!recorded.oracle.empty() && !as_recorded) {
      output.Say(fmt::format("This is not the recorded failure, which was {}: {}", recorded.oracle,
                             recorded.difference));
    }
    (arguments.in_place ? Models::ReplaceFile : Models::WriteFile)(destination,
                                                                   Models::ToTrace(*finding));
    output.Say(fmt::format("Saved. To replay it:\n  {}", Models::ReplayCommand(destination)));
    Json result = {{"verdict", "finding"},
                   {"file", destination.native()},
                   {"build", options.build},
                   {"operations_before", program.operations.size()},
                   {"operations", finding->program.operations.size()},
                   {"trials", progress.trials},
                   {"seconds", seconds},
                   {"locally_minimal", progress.locally_minimal},
                   {"as_recorded", recorded.oracle.empty() ? Json() : Json(as_recorded)}};
    if (arguments.cpp) {
      Models::WriteFile(*arguments.cpp, Record(workspace, scratch, "cpp", *finding, options));
      output.Say(
          fmt::format("The C++ test is {}; its first lines say how to build it.", *arguments.cpp));
      result["cpp"] = *arguments.cpp;
    }
    result.update(ToJson(*finding));
    output.Give(result);
    return ExitCode::kFinding;
  }
  output.Say(fmt::format("{}: it holds, so there is nothing to minimise.", subject.file));
  output.Give({{"verdict", "held"}});
  return ExitCode::kHeld;
}

}  // namespace

Action DefineMinimize(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.description("Find the shortest trace that fails in the same way");
  command.footer("Exit status: 1 if it fails and was minimised, 0 if it holds, 2 for bad input.");
  arguments->subject.DefineOptions(command);
  CLI::Option* const output =
      command.add_option("-o,--output", arguments->output, "By default a new NAME.min.trace")
          ->type_name("OUT");
  command.add_flag("--in-place", arguments->in_place, "Replace FILE itself")->excludes(output);
  command.add_option("--cpp", arguments->cpp, "Also write the result as a stand-alone C++ test")
      ->type_name("OUT");
  command.add_option("--time", arguments->time, "Settle for the best so far after this long")
      ->type_name("TIME")
      ->capture_default_str();
  return [arguments](const Output& output) { return Minimize(*arguments, output); };
}

}  // namespace Cli
