#pragma once

#include <string>

#include "models/allocator/Run.h"

namespace AllocatorModel {

// Saves the program as an input for the fuzzer, in Models::DefaultFindingsFolder. Returns the
// failure, the operations and how to replay them.
std::string SaveFinding(const Failure& failure, const Program& program);

// Run, but if a sanitizer or an abort ends the process, the program is saved and printed first.
Checker RunOrSaveCrash(const Program& program);

}  // namespace AllocatorModel
