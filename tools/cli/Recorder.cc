#include "tools/cli/Recorder.h"

#include <stdexcept>

#include "models/runner/Files.h"
#include "tools/cli/Output.h"

namespace Cli {

std::string Record(const Workspace& workspace, Scratch& scratch, const std::string& mode,
                   const Models::Finding& finding, const ReplayOptions& options) {
  const std::string recorder = "record_" + options.build;
  workspace.Build({recorder});
  const std::filesystem::path folder = scratch.NewFolder();
  Models::WriteFile(folder / "input.trace", Models::ToTrace(finding));
  const auto limit = options.hang_limit.value_or(HangLimitFor(finding.program));
  ShowProgress("Recording each operation");
  const Process process = {.arguments = {workspace.PathOf(recorder), mode, folder / "input.trace",
                                         std::to_string(limit.count())},
                           .output = folder / "record",
                           .errors = folder / "log"};
  if (Run(process) != 0) throw std::runtime_error(Models::ReadFile(process.errors));
  return Models::ReadFile(process.output);
}

}  // namespace Cli
