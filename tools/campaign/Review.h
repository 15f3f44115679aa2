#pragma once

// What a user does with findings.

#include <cstdint>
#include <functional>
#include <string>

#include "tools/campaign/Folder.h"
#include "tools/cli/Workspace.h"

namespace Campaign {

// Replays each variant with the workspace's programs, and marks it as fixed or open again. One that
// never reproduced stays open, since its holding shows nothing.
void Recheck(const Folder& folder, const Cli::Workspace& workspace,
             const std::function<void(uint64_t id)>& on_finding = {});

// Copies a finding to where `bazel test` replays it, and gives that path within the checkout.
fs::path Promote(const Folder& folder, uint64_t id, const std::string& name,
                 const fs::path& checkout);

void Dismiss(const Folder& folder, uint64_t id);

}  // namespace Campaign
