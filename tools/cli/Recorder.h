#pragma once

#include <string>

#include "tools/cli/ReplayJob.h"

namespace Cli {

// Builds and runs models/explain/RecordMain.cc, and gives what it wrote in that mode. For a program
// that holds, the finding has no kind.
std::string Record(const Workspace& workspace, Scratch& scratch, const std::string& mode,
                   const Models::Finding& finding, const ReplayOptions& options);

}  // namespace Cli
