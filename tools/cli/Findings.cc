// ./testbed findings

#include <fmt/core.h>

#include <memory>
#include <optional>
#include <set>

#include "tools/campaign/Ledger.h"
#include "tools/campaign/Review.h"
#include "tools/campaign/Targets.h"
#include "tools/cli/CampaignReport.h"
#include "tools/cli/Command.h"
#include "tools/cli/ReplayJob.h"
#include "tools/compiled/Toolchain.h"

namespace Cli {
namespace {

struct Arguments {
  std::string folder = "campaign";
  bool recheck = false;
  std::optional<uint64_t> promote;
  std::string name;
  std::optional<uint64_t> dismiss;
};

void Recheck(const Campaign::Folder& folder) {
  std::set<std::string> programs;
  for (const Campaign::Finding& finding : Campaign::Ledger(folder).Read().findings) {
    if (finding.target == Campaign::kCompiledTarget) {
      programs.insert(Compiled::kLibrary);
      continue;
    }
    for (const Campaign::Variant& variant : finding.variants) {
      for (const char* const build : kBuilds) {
        const Campaign::Lane lane{&Campaign::TargetNamed(finding.target), build};
        programs.insert(Campaign::IsTrace(variant) ? ReplayerOf(build) : lane.Program());
      }
    }
  }
  if (programs.empty()) return;
  const Workspace workspace;
  workspace.Build({programs.begin(), programs.end()});
  Campaign::Recheck(folder, workspace,
                    [](uint64_t id) { ShowProgress(fmt::format("Rechecking finding {}", id)); });
}

ExitCode Findings(const Arguments& arguments, const Output& output) {
  if (arguments.promote) RequireCheckout("--promote");
  const Campaign::Folder folder = Campaign::Folder::Open(arguments.folder);
  if (arguments.promote) {
    const std::string path =
        Campaign::Promote(folder, *arguments.promote, arguments.name, Workspace().Root());
    output.Say(fmt::format("Wrote {}. `tools/bazel test //...` now runs it.", path));
    output.Give({{"verdict", "held"}, {"id", *arguments.promote}, {"regression", path}});
    return ExitCode::kHeld;
  }
  if (arguments.dismiss) Campaign::Dismiss(folder, *arguments.dismiss);
  if (arguments.recheck) Recheck(folder);
  return ReportCampaign(folder, output);
}

}  // namespace

Action DefineFindings(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.description("Report on a campaign, recheck its findings, or make one a regression");
  command.add_option("DIR", arguments->folder, "The campaign's folder")->capture_default_str();
  CLI::Option* const recheck = command.add_flag("--recheck", arguments->recheck,
                                                "Replay each finding with the checkout's code");
  CLI::Option* const dismiss =
      command.add_option("--dismiss", arguments->dismiss, "Close a finding without a fix")
          ->type_name("ID");
  CLI::Option* const name = command.add_option("--name", arguments->name, "The regression's name");
  name->needs(command.add_option("--promote", arguments->promote, "Copy a finding into the tests")
                  ->type_name("ID")
                  ->needs(name)
                  ->excludes(recheck, dismiss));
  return [arguments](const Output& output) { return Findings(*arguments, output); };
}

}  // namespace Cli
