#pragma once

// Runs a campaign. There is no orderly way to stop one early: Ctrl-C kills the workers as `kill -9`
// would, and every start first picks up whatever they left.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "tools/campaign/Folder.h"
#include "tools/cli/Workspace.h"

namespace Campaign {

struct Plan {
  double seconds = 0;
  size_t jobs = 1;
  Limits limits;
  bool rebuild = false;
  std::vector<fs::path> merge;
};

struct Observer {
  std::function<void(const std::string&)> on_event;
  std::function<void(const State&)> on_progress;  // About once a second.
};

// Throws if the folder is in use, the disk fills, or a worker cannot go on.
void Supervise(const Folder& folder, const Cli::Workspace& workspace, const Plan& plan,
               const Observer& observer);

}  // namespace Campaign
