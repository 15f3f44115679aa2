#pragma once

// Speed, pause and memory of the changed collector beside the unchanged one.

#include <cstddef>
#include <string>

#include "tools/validate/Report.h"
#include "tools/validate/Workshop.h"

namespace Validate {

// Runs one program at a time, the two sides in turn, so that a drift in the machine's speed falls
// on both. A workload that goes wrong on the changed side alone is a fault. `scale` is bench/'s.
StageResult MeasureCosts(Workshop& workshop, size_t rounds, const std::string& scale,
                         Report& report);

}  // namespace Validate
