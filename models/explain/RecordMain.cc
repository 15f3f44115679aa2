// Runs a finding one operation at a time in this build of the collector, for the command line. It
// prints the frames of `explain`, or the C++ test of `minimize --cpp`.

#include <fmt/core.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "models/explain/Frame.h"
#include "models/explain/TakeSnapshot.h"
#include "models/harness/Executor.h"
#include "models/minimizer/cpp/CppTest.h"
#include "models/runner/Files.h"
#include "models/runner/Isolate.h"

namespace Models {
namespace {

constexpr size_t kMostObjects = 5000;
constexpr std::string_view kTooLarge = "too-large";

void PrintFrames(const Finding& finding) {
  const Program& program = finding.program;
  const bool fails = !finding.Kind().empty();
  const Moving moving = MovingOf(finding);
  Executor executor(program.heap, {.moving = moving});
  World& world = executor.GetWorld();
  BlockMap blocks(world);
  Snapshot last;
  const auto print = [&](bool forced_update) {
    const WatchedRun run(program);
    if (world.model.LastId() > kMostObjects) run.Fail(kTooLarge, 0, "");
    world.threads.HandInRegions();
    Snapshot next = TakeSnapshot(world, blocks, forced_update);
    fmt::print("{}", FrameBetween(last, next));
    std::fflush(stdout);  // The next operation may end the process.
    last = std::move(next);
  };
  print(false);
  for (size_t i = 0; i <= program.operations.size() && !world.Failed(); ++i) {
    if (finding.Kind() == kHang && i == finding.operation) return;
    const bool is_final = i == program.operations.size();
    const Operation operation =
        is_final ? Operation{Opcode::kCollect, {0, static_cast<uint64_t>(StackChoice::kNone)}}
                 : program.operations[i];
    const uint64_t collections = world.last_stats.collections;
    // Finish also ends the heap, unless it fails first.
    if (const WatchedRun run(program); is_final && fails) {
      executor.Finish();
    } else {
      executor.Execute(operation);
    }
    if (!world.heap) return;
    const bool one_pause = moving == Moving::kOneCycle ||
                           (moving == Moving::kAsWritten && operation.code == Opcode::kCollect);
    print(one_pause && world.last_stats.collections != collections);
  }
}

void Record(const std::string& mode, const Finding& finding) {
  const std::optional<Finding> ending = RunInChild(
      [&] {
        if (mode == "frames") return PrintFrames(finding);
        fmt::print("{}", WriteCppTest(finding));
      },
      Detail::kKindOnly);
  if (!ending) return;
  if (ending->Kind() == kTooLarge) {
    throw std::runtime_error(fmt::format(
        "the run makes more than the {} objects that a page can show; minimize it first",
        kMostObjects));
  }
  // A run that fails may end its recording too. The frames so far are what there is to show.
  if (mode == "frames" && !finding.Kind().empty()) return;
  throw std::runtime_error(
      fmt::format("recording the run failed: {}\n{}", ending->Difference(), ending->log));
}

}  // namespace
}  // namespace Models

int main(int argc, char** argv) try {
  const std::string mode = argc == 4 ? argv[1] : "";
  if (mode != "frames" && mode != "cpp") {
    fmt::print(stderr, "Usage: {} frames|cpp FINDING HANG_MILLISECONDS\n", argv[0]);
    return 2;
  }
  const std::optional<Models::Finding> finding = Models::FromTrace(Models::ReadFile(argv[2]));
  if (!finding) throw std::runtime_error("the file is not a saved finding");
  Models::SetHangLimit(std::chrono::milliseconds(std::stoll(argv[3])));
  Models::Record(mode, *finding);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}", error.what());
  return 2;
}
