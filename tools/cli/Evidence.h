#pragma once

// Keeps what a failed job left behind, in the form that is most use to a reader.

#include <filesystem>
#include <string>

#include "tools/cli/Output.h"
#include "tools/cli/Stage.h"

namespace Cli {

struct Evidence {
  std::string text;
  Json json;
};

// Shrinks the job's trace, if it left one, and saves it in `folder` beside the job's log. If that
// cannot be done, the evidence says so and still holds the trace.
Evidence KeepEvidence(const Job& job, const Workspace& workspace, Scratch& scratch,
                      const std::filesystem::path& folder);

}  // namespace Cli
