#include "tools/cli/CompiledFindings.h"

#include <fmt/core.h>

#include "tools/compiled/Execute.h"

namespace Cli {

std::filesystem::path LibraryToTest(const Workspace& workspace, const std::string& chosen) {
  if (!chosen.empty()) return std::filesystem::absolute(chosen);
  workspace.Build({Compiled::kLibrary});
  return workspace.PathOf(Compiled::kLibrary);
}

Json ToJson(const Compiled::Finding& finding) {
  return {{"failure", finding.failure.oracle},
          {"difference", finding.failure.difference},
          {"group", finding.group},
          {"compiler", finding.build.compiler},
          {"flags", finding.build.Flags()},
          {"stress", finding.failure.setting.stress},
          {"lines", finding.Lines()},
          {"log", finding.failure.log}};
}

Json ReplayCompiled(const std::vector<CompiledCase>& cases, const std::string& library,
                    const Output& output) {
  Json results = Json::array();
  if (cases.empty()) return results;
  Compiled::Toolchain toolchain(LibraryToTest(Workspace(), library));
  for (CompiledCase replayed : cases) {
    Compiled::Finding& finding = replayed.finding;
    ShowProgress("Compiling and running " + replayed.file);
    const std::optional<Compiled::Failure> failure = Replay(toolchain, finding);
    Json result = {{"file", replayed.file},
                   {"format", "c++"},
                   {"build", finding.build.Checking()},
                   {"verdict", failure ? "finding" : "held"}};
    if (failure) {
      finding.failure = *failure;
      result.update(ToJson(finding));
      output.Say(fmt::format("{}{}: FAILED: {}", failure->log, replayed.file, finding.Describe()));
    } else {
      output.Say(fmt::format("{}: held under every stress ({} {})", replayed.file,
                             finding.build.compiler, finding.build.Flags()));
    }
    results.push_back(result);
  }
  return results;
}

}  // namespace Cli
