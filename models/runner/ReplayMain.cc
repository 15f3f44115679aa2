// Runs one trace in this build of the collector, for the command line, which has no collector of
// its own. A finding goes to standard output as a trace, and its log to standard error.

#include <fmt/format.h>

#include <exception>
#include <string>

#include "models/runner/Input.h"
#include "models/runner/Isolate.h"

int main(int argc, char** argv) try {
  const std::string mode = argc == 4 ? argv[1] : "";
  if (mode != "run" && mode != "shrink") {
    fmt::print(stderr, "Usage: {} run|shrink FILE HANG_MILLISECONDS\n", argv[0]);
    return 2;
  }
  Models::SetHangLimit(std::chrono::milliseconds(std::stoll(argv[3])));
  std::optional<Models::Finding> finding = Models::Replay(Models::ReadInput(argv[2]).program);
  if (!finding) return 0;
  if (mode == "shrink") finding = Models::ShrinkFinding(*finding);
  fmt::print(stderr, "{}", finding->log);
  fmt::print("{}", Models::ToTrace(*finding));
  return 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
