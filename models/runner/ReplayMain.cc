// Runs one trace in this build of the collector, for the command line, which has no collector of
// its own. A finding goes to standard output as a trace, and its log to standard error.

#include <fmt/format.h>

#include <exception>
#include <string>

#include "models/minimizer/ForkServer.h"
#include "models/runner/Files.h"
#include "models/runner/Input.h"
#include "models/runner/Isolate.h"

namespace {

using std::chrono::milliseconds;

// Keeps FILE.progress up to date: the operations left, the trials so far, and 1 once it is minimal.
std::optional<Models::Finding> Shrink(const std::string& file, milliseconds hang_limit,
                                      milliseconds patience) {
  const auto report = [&](const Models::Minimized& state) {
    Models::WriteFile(file + ".progress",
                      fmt::format("{} {} {:d}", state.finding.program.operations.size(),
                                  state.trials, state.locally_minimal));
  };
  const auto minimized =
      Models::MinimizeInChildren(Models::ReadInput(file).program, hang_limit, {patience, report});
  if (!minimized) return std::nullopt;
  report(*minimized);
  return minimized->finding;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string mode = argc == 4 || argc == 5 ? argv[1] : "";
  if (mode != "run" && mode != "shrink") {
    fmt::print(stderr, "Usage: {} run|shrink FILE HANG_MILLISECONDS [SHRINK_MILLISECONDS]\n",
               argv[0]);
    return 2;
  }
  const milliseconds hang_limit(std::stoll(argv[3]));
  const milliseconds patience = argc == 5 ? milliseconds(std::stoll(argv[4])) : Models::kPatience;
  Models::SetHangLimit(hang_limit);
  const std::optional<Models::Finding> finding =
      mode == "run" ? Models::Replay(Models::ReadInput(argv[2]).program)
                    : Shrink(argv[2], hang_limit, patience);
  if (!finding) return 0;
  fmt::print(stderr, "{}", finding->log);
  fmt::print("{}", Models::ToTrace(*finding));
  return 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
