#pragma once

// Minimises on the collector that is linked in. Each trial is a fork of this process, so it costs
// no start-up, and may end in any way.

#include <chrono>
#include <optional>

#include "models/minimizer/Minimizer.h"

namespace Models {

// Gives nothing if the program holds. The result is a whole replay's, with its log.
std::optional<Minimized> MinimizeInChildren(const Program& program,
                                            std::chrono::milliseconds hang_limit,
                                            const MinimizeOptions& options);

}  // namespace Models
