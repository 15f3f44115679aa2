#pragma once

// The campaign's own copy of the programs, so that the checkout is free to change.

#include <optional>
#include <string>

#include "tools/campaign/Folder.h"
#include "tools/cli/Workspace.h"

namespace Campaign {

// Ends in "-dirty" if files differ from it, and is "unknown" outside a git checkout.
std::string CommitOf(const fs::path& checkout);

// None unless a whole copy is there.
std::optional<Snapshot> SnapshotIn(const Folder& folder);

// Builds the programs and copies them. A failed build leaves the earlier copy as it was.
Snapshot TakeSnapshot(const Folder& folder, const Cli::Workspace& workspace);

}  // namespace Campaign
