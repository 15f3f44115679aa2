#pragma once

// One core's part of a campaign: fuzzes each lane in turn, and deals with what fails.

#include <cstddef>

#include "tools/campaign/Folder.h"
#include "tools/cli/Workspace.h"

namespace Campaign {

// Returns when the time is spent or the disk is full. It may be killed at any moment.
void Work(const Folder& folder, const Cli::Workspace& workspace, size_t number, double seconds);

}  // namespace Campaign
