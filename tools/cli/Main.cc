#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <map>
#include <utility>

#include "tools/cli/Command.h"
#include "tools/cli/Process.h"
#include "tools/cli/Workspace.h"
#include "tools/validate/Judge.h"

namespace {

constexpr std::pair<const char*, Cli::Action (*)(CLI::App&)> kCommands[] = {
    {"check", Cli::DefineCheck},       {"replay", Cli::DefineReplay},
    {"minimize", Cli::DefineMinimize}, {"explain", Cli::DefineExplain},
    {"fuzz", Cli::DefineFuzz},         {"findings", Cli::DefineFindings},
    {"bench", Cli::DefineBench},       {"validate", Cli::DefineValidate},
    {"faults", Cli::DefineFaults},     {"explore", Cli::DefineExplore},
    {"compiled", Cli::DefineCompiled},
};

// The others build the sources.
constexpr std::string_view kPackagedCommands[] = {"check", "replay",   "minimize", "explain",
                                                  "fuzz",  "findings", "compiled"};

Cli::ExitCode Run(int argc, char** argv) {
  CLI::App app("Checks the collector against a reference model.", "./testbed");
  app.footer("Exit status: 0 if all held, 1 for a finding, 2 for bad usage or input.");
  app.require_subcommand(0, 1);
  Cli::Output output;
  std::map<const CLI::App*, Cli::Action> actions;
  for (const auto& [name, define] : kCommands) {
    CLI::App* const command = app.add_subcommand(name);
    actions[command] = define(*command);
    command->add_flag("--json", output.json, "Print the result as one JSON object");
  }
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return Cli::ExitCode::kBadInput;
    }
    const std::string& chosen = app.get_subcommands().front()->get_name();
    if (std::ranges::count(kPackagedCommands, chosen) == 0) Cli::RequireCheckout(chosen);
    return actions.at(app.get_subcommands().front())(output);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return Cli::ExitCode::kHeld;
  } catch (const CLI::ParseError& error) {
    output.json = std::count(argv, argv + argc, std::string_view("--json")) != 0;
    return output.Refuse({std::string(error.what()) + "; see --help"});
  } catch (const std::exception& error) {
    return output.Refuse({error.what()});
  }
}

}  // namespace

int main(int argc, char** argv) try {
  Validate::DropInheritedWaivers();
  const Cli::ExitCode code = Run(argc, argv);
  // `git bisect run` would blame a commit that exits with 2.
  const bool bisecting = std::count(argv, argv + argc, std::string_view("--bisect")) != 0;
  return static_cast<int>(bisecting && code == Cli::ExitCode::kBadInput ? Cli::ExitCode::kCannotTell
                                                                        : code);
} catch (const Cli::Interrupted& interrupted) {
  Cli::ClearProgress();
  // A shell stops a loop only for a child that the signal itself ended.
  std::signal(interrupted.signal, SIG_DFL);
  std::raise(interrupted.signal);
}
