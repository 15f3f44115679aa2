#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "tools/cli/Output.h"

namespace Cli {

// Runs once the arguments are parsed. An exception becomes a message and ExitCode::kBadInput.
using Action = std::function<ExitCode(const Output& output)>;

// Each describes its command and options to `command`, and has its own file. Main.cc lists them.
Action DefineBench(CLI::App& command);
Action DefineCheck(CLI::App& command);
Action DefineExplain(CLI::App& command);
Action DefineExplore(CLI::App& command);
Action DefineMinimize(CLI::App& command);
Action DefineReplay(CLI::App& command);
Action DefineFuzz(CLI::App& command);
Action DefineFindings(CLI::App& command);
Action DefineValidate(CLI::App& command);
Action DefineFaults(CLI::App& command);

}  // namespace Cli
