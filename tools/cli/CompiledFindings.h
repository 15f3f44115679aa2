#pragma once

// What the commands share about compiled programs.

#include <filesystem>
#include <string>
#include <vector>

#include "tools/cli/Output.h"
#include "tools/cli/Workspace.h"
#include "tools/compiled/Finding.h"

namespace Cli {

// The user's choice, or if that is empty, the workspace's own library, brought up to date.
std::filesystem::path LibraryToTest(const Workspace& workspace, const std::string& chosen);

Json ToJson(const Compiled::Finding& finding);

struct CompiledCase {
  std::string file;
  Compiled::Finding finding;
};

// Says how each went, and gives the same as an array. Each element has a "verdict".
Json ReplayCompiled(const std::vector<CompiledCase>& cases, const std::string& library,
                    const Output& output);

}  // namespace Cli
