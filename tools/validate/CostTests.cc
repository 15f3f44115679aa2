#include "tools/validate/CostTests.h"

namespace Validate {
namespace {

// From ExpectSoundHeap, which most tests end with.
constexpr std::string_view kUnsoundHeap = "result.ok";

constexpr CostTest kCostTests[] = {
    {"LimitTest.SteppingKeepsAFragmentedProgramUnderItsLimit", "memory"},
    {"PacerTest.ABusyProgramRefillsSparsePoolsInsteadOfEmptyingThem", "memory"},
    {"PacerTest.AProgramThatStopsAllocatingGetsItsMemoryBack", "memory", "LiveObjects()"},
    {"PacerTest.AQuietProgramNearItsLimitGetsNoLongerSteps", "pause", "LiveObjects()"},
    {"PacerTest.ARootInsideTheHeapLeavesTheRootSetInPieces", "pause", "live_objects"},
    {"PacerTest.AShortageOfPoolsThatYoungCyclesCureStartsNoFullOne", "speed"},
    {"PacerTest.AStepWithNoTimeTracesOneLargeContainerAtMost", "pause", "Counted::traced\n"},
    {"PacerTest.AllocationMakesACycleDueAndAnyLongBudgetFinishesIt", "memory", "last_pause"},
    {"PacerTest.GapsThatNothingFitsAreCompactedInABusyProgram", "memory"},
    {"PacerTest.MemoryOwnedThroughContainersMakesACycleDue", "memory"},
    {"PacerTest.OneHugeDeadOwnerIsNotTakenAsTypical", "speed"},
    {"PacerTest.ReportedMemoryMakesACycleDue", "memory", "external_bytes"},
    {"PacerTest.SteppingKeepsAProgramUnderItsLimit", "memory"},
    {"PacerTest.StepsLengthenUntilMemoryIsBounded", "memory"},
    {"PacerTest.WhenNothingIsDueNothingIsDone", "speed"},
    {"PoolManagerTest.ABlockIsItsPayloadAndEightBytes", "memory"},
    {"PoolManagerTest.CompactionAndDeathReturnPagesToTheOs", "memory"},
    {"StressTest.EachModeIsSetByOptionOrByTheEnvironment", "the length of steps"},
    {"YoungPacingTest.ABusyProgramsLargeArraysReuseThePagesOfTheDead", "memory", "bytes[0]"},
    {"YoungPacingTest.ChurnBesideMuchOldDataRunsOnlyYoungCycles", "speed"},
    {"YoungPacingTest.MemoryThatIsGainedAndLostInOldAgeMakesFullCyclesDue", "memory"},
};

}  // namespace

const CostTest* AsCost(std::string_view name, std::string_view log) {
  const auto shows = [&](std::string_view words) {
    return !words.empty() && log.find(words) != std::string_view::npos;
  };
  for (const CostTest& test : kCostTests) {
    if (test.name == name && !shows(test.unless) && !shows(kUnsoundHeap)) return &test;
  }
  return nullptr;
}

}  // namespace Validate
