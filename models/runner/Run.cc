#include "models/runner/Run.h"

#include <fmt/format.h>

#include <cstdlib>
#include <ctime>
#include <exception>
#include <fstream>

#include "models/runner/Finding.h"
#include "models/runner/WatchedRun.h"

namespace Models {
namespace {

uint64_t total_programs = 0;
Coverage total_coverage;

Tally TallyOf(const Coverage& coverage) {
  Tally tally;
  tally.counts = {{"operations", coverage.operations},
                  {"effective_operations", coverage.effective_operations},
                  {"collections", coverage.collections},
                  {"steps", coverage.steps},
                  {"objects_created", coverage.objects_created},
                  {"objects_moved", coverage.objects_moved}};
  return tally;
}

}  // namespace

Outcome RunOrDie(const Program& program, Moving moving) {
  const WatchedRun run(program, ContextOf(moving));
  Outcome outcome;
  try {
    outcome = RunProgram(program, {.moving = moving});
  } catch (const std::exception& error) {
    run.Fail(kException, CurrentRun().operation, error.what());
  }
  if (const std::optional<Failure>& failure = outcome.failure) {
    run.Fail(NameOf(failure->oracle), failure->operation, failure->difference);
  }
  ++total_programs;
  total_coverage += outcome.coverage;
  return outcome;
}

void RunTwiceOrDie(const Program& program) {
  const Outcome first = RunOrDie(program);
  const Outcome second = RunOrDie(program);
  const auto differ_in = [&](std::string_view what) {
    WatchedRun(program).Fail(kDeterminism, program.operations.size(),
                             fmt::format("two runs differ in {}", what));
  };
  if (first.digest != second.digest) differ_in("the final graph");
  const Tally again = TallyOf(second.coverage);
  for (const auto& [name, count] : TallyOf(first.coverage).counts) {
    if (count != again.Count(name)) differ_in(name);
  }
  if (first.coverage.states != second.coverage.states) differ_in("the states reached");
}

void RunUnderEachMovingOrDie(const Program& program) {
  const uint64_t unmoved = RunOrDie(program, Moving::kNever).digest;
  for (const Moving moving : {Moving::kOneCycle, Moving::kTwoCycle}) {
    if (RunOrDie(program, moving).digest == unmoved) continue;
    WatchedRun(program, ContextOf(moving))
        .Fail(NameOf(Oracle::kGraph), program.operations.size(),
              "the final graph is not the one that no moving gives");
  }
}

void RunEveryWayOrDie(const Program& program) {
  RunTwiceOrDie(program);
  RunUnderEachMovingOrDie(program);
}

Tally TallySoFar() {
  Tally tally = TallyOf(total_coverage);
  tally.counts["programs"] = total_programs;
  tally.counts["microseconds"] = std::clock() * 1'000'000 / CLOCKS_PER_SEC;
  for (size_t i = 0; i < StateCount(); ++i) tally.states[StateName(i)] = total_coverage.states[i];
  return tally;
}

void PublishTally() {
  if (const char* const path = std::getenv(kTallyVariable)) {
    std::ofstream(path, std::ios::app) << ToText(TallySoFar());
  }
}

}  // namespace Models
