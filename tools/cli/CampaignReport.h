#pragma once

// What `fuzz` and `findings` say about a campaign.

#include <string>

#include "tools/campaign/Folder.h"
#include "tools/cli/Output.h"

namespace Cli {

// One line, for a campaign that is running.
std::string ProgressLine(const Campaign::Folder& folder, const Campaign::State& state,
                         const Campaign::Index& index);

// Such as "Finding 2: graph, in the checked build of the collector".
std::string Headline(const Campaign::Finding& finding);

// Prints the whole report. The result says whether any finding is open.
ExitCode ReportCampaign(const Campaign::Folder& folder, const Output& output);

}  // namespace Cli
