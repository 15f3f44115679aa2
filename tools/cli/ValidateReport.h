#pragma once

// What `validate` prints.

#include <string>

#include "tools/cli/Output.h"
#include "tools/validate/Report.h"

namespace Cli {

std::string Describe(const Validate::StageResult& stage);
// All but the stages. The last paragraph is the verdict.
std::string Describe(const Validate::Report& report);
Json ToJson(const Validate::Report& report);
ExitCode ExitCodeOf(const Validate::Report& report);

}  // namespace Cli
