#pragma once

// A worker's turns at compiled programs. They need no corpus, and their findings arrive reduced.

#include <cstdint>
#include <functional>

#include "tools/campaign/Folder.h"
#include "tools/cli/Workspace.h"

namespace Campaign {

inline constexpr char kCompiledLane[] = "compiled programs";

// The length of the turn that is due, or 0. A worker of this `age` has `used` some of it on these.
double CompiledTurnSeconds(double used, double age, double seconds_left);

// Records what it finds. `on_progress` is told how many programs have run, several times a second.
void TakeCompiledTurn(const Folder& folder, const Cli::Workspace& workspace, const State& state,
                      const fs::path& scratch, double seconds,
                      const std::function<void(uint64_t programs)>& on_progress);

}  // namespace Campaign
