#pragma once

// One program, run by models/runner/ReplayMain.cc in one build.

#include <chrono>
#include <optional>
#include <string>

#include "models/minimizer/Minimizer.h"
#include "models/runner/Finding.h"
#include "tools/cli/Process.h"
#include "tools/cli/Workspace.h"

namespace Cli {

struct ReplayOptions {
  std::string build;
  bool shrink = false;
  std::optional<std::chrono::milliseconds> hang_limit = {};  // By default, HangLimitFor.
  std::chrono::milliseconds patience = Models::kPatience;    // For shrinking.
};

// The name under which the workspace builds it.
std::string ReplayerOf(const std::string& build);

// The build that was asked for, else the recorded one, else both. `file` is for the error.
std::vector<std::string> BuildsFor(const std::string& file, const Models::Program& program,
                                   const std::string& asked);

Process PrepareReplay(const Workspace& workspace, Scratch& scratch, const Models::Program& program,
                      const ReplayOptions& options);

// Throws if the process gave no verdict.
std::optional<Models::Finding> ResultOfReplay(const Process& process, int exit_code);

}  // namespace Cli
