#pragma once

// The two things that `./testbed faults` scores. Both build in a copy of the checkout.

#include <cstddef>
#include <span>

#include "tools/cli/Output.h"
#include "tools/faults/Score.h"

namespace Cli {

ExitCode RunFaults(const std::filesystem::path& root, std::span<const Faults::Fault> faults,
                   const Faults::Plan& plan, const Output& output);

// The first `count` that compile.
ExitCode RunMutants(const std::filesystem::path& root, size_t count, const Faults::Plan& plan,
                    const Output& output);

}  // namespace Cli
