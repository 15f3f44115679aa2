#include "tools/campaign/Review.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>

#include "models/runner/Files.h"
#include "tools/campaign/Snapshot.h"
#include "tools/campaign/Triage.h"
#include "tools/cli/Process.h"
#include "tools/compiled/Execute.h"

namespace Campaign {
namespace {

constexpr size_t kLongestName = 100;

// The name becomes a file's, a Bazel label's and a test's, and must be distinct as each.
void CheckName(const std::string& name) {
  const auto allowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-';
  };
  if (name.empty() || name.size() > kLongestName || name.front() == '-' ||
      !std::ranges::all_of(name, allowed)) {
    throw std::runtime_error(
        fmt::format("--name must be up to {} lower-case letters, digits and hyphens, such as "
                    "weak-survives-move",
                    kLongestName));
  }
}

fs::path PlaceOfRegression(const Finding& finding, const std::string& name) {
  if (finding.target == kCompiledTarget) return "fuzz/compiled/" + name + Compiled::kExtension;
  if (IsTrace(LeadOf(finding))) return "fuzz/regressions/" + name + ".trace";
  return fs::path(TargetNamed(finding.target).seeds) / name;
}

}  // namespace

void Recheck(const Folder& folder, const Cli::Workspace& workspace,
             const std::function<void(uint64_t)>& on_finding) {
  const Ledger ledger(folder);
  const Index index = ledger.Read();
  if (index.findings.empty()) return;
  const std::string commit = CommitOf(workspace.Root());
  Cli::Scratch scratch;
  const Triage triage(workspace, scratch.NewFolder(), folder.LoadState().limits);
  std::optional<Compiled::Toolchain> toolchain;
  std::map<std::string, bool> fails;
  for (const Finding& finding : index.findings) {
    if (on_finding) on_finding(finding.id);
    for (const Variant& variant : finding.variants) {
      if (!variant.reproduces || finding.dismissed) continue;
      const fs::path file = ledger.PathOf(variant.file);
      if (finding.target == kCompiledTarget) {
        if (!toolchain) toolchain.emplace(workspace.PathOf(Compiled::kLibrary));
        fails[variant.file] = Replay(*toolchain, Compiled::ReadFinding(file)).has_value();
      } else {
        fails[variant.file] = triage.StillFails(TargetNamed(finding.target), file);
      }
    }
  }
  // A running campaign may have added to the index meanwhile.
  ledger.Update([&](Index& latest) {
    for (Finding& finding : latest.findings) {
      for (Variant& variant : finding.variants) {
        if (!fails.contains(variant.file)) continue;
        if (fails[variant.file]) {
          variant.fixed_in.clear();
        } else if (variant.fixed_in.empty()) {
          variant.fixed_in = commit;
        }
      }
    }
  });
}

fs::path Promote(const Folder& folder, uint64_t id, const std::string& name,
                 const fs::path& checkout) {
  CheckName(name);
  const Ledger ledger(folder);
  fs::path regression;
  ledger.Update([&](Index& index) {
    Finding& finding = FindingNumbered(index, id);
    const Variant& lead = LeadOf(finding);
    if (!lead.reproduces) {
      throw std::runtime_error(
          fmt::format("finding {} has no input that fails alone, so it would test nothing", id));
    }
    regression = PlaceOfRegression(finding, name);
    const fs::path path = checkout / regression;
    const std::string contents = Models::ReadFile(ledger.PathOf(lead.file));
    if (fs::exists(path) && Models::ReadFile(path) != contents) {
      throw std::runtime_error(path.native() + " exists already; choose another --name");
    }
    fs::create_directories(path.parent_path());
    Models::ReplaceFile(path, contents);
    finding.regression = regression;
  });
  return regression;
}

void Dismiss(const Folder& folder, uint64_t id) {
  Ledger(folder).Update([&](Index& index) { FindingNumbered(index, id).dismissed = true; });
}

}  // namespace Campaign
