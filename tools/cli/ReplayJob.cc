#include "tools/cli/ReplayJob.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "models/program/Text.h"
#include "models/runner/Files.h"

namespace Cli {

std::string ReplayerOf(const std::string& build) { return "replay_" + build; }

std::vector<std::string> BuildsFor(const std::string& file, const Models::Program& program,
                                   const std::string& asked) {
  const std::string& build = asked.empty() ? program.provenance.build : asked;
  if (build.empty() || asked == "both") return {kBuilds.begin(), kBuilds.end()};
  if (std::ranges::count(kBuilds, build) == 0) {
    throw std::runtime_error(fmt::format(
        "{}: it records the build \"{:.40}\", which is unknown; choose one with --build", file,
        build));
  }
  return {build};
}

Process PrepareReplay(const Workspace& workspace, Scratch& scratch, const Models::Program& program,
                      const ReplayOptions& options) {
  const std::filesystem::path folder = scratch.NewFolder();
  Models::WriteFile(folder / "input.trace", Models::Print(program));
  const std::chrono::milliseconds limit = options.hang_limit.value_or(HangLimitFor(program));
  return {.arguments = {workspace.PathOf(ReplayerOf(options.build)),
                        options.shrink ? "shrink" : "run", folder / "input.trace",
                        std::to_string(limit.count()), std::to_string(options.patience.count())},
          .output = folder / "finding",
          .errors = folder / "log"};
}

std::optional<Models::Finding> ResultOfReplay(const Process& process, int exit_code) {
  if (exit_code == 0) return std::nullopt;
  const std::string log = Models::ReadFile(process.errors);
  std::optional<Models::Finding> finding = Models::FromTrace(Models::ReadFile(process.output));
  if (!finding) {
    throw std::runtime_error(
        fmt::format("{} exited with {} and no verdict\n{}", process.arguments[0], exit_code, log));
  }
  finding->log = log;
  return finding;
}

}  // namespace Cli
