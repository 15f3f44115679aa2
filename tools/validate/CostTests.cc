#include "tools/validate/CostTests.h"

namespace Validate {
namespace {

constexpr CostTest kCostTests[] = {
    {"PacerTest.AProgramThatStopsAllocatingGetsItsMemoryBack", "memory"},
    {"PacerTest.ARootInsideTheHeapLeavesTheRootSetInPieces", "pause"},
    {"PacerTest.AStepWithNoTimeTracesOneLargeContainerAtMost", "pause"},
    {"PacerTest.AllocationMakesACycleDueAndAnyLongBudgetFinishesIt", "memory"},
    {"PacerTest.MemoryOwnedThroughContainersMakesACycleDue", "memory"},
    {"PacerTest.OneHugeDeadOwnerIsNotTakenAsTypical", "speed"},
    {"PacerTest.StepsLengthenUntilMemoryIsBounded", "memory"},
    {"PacerTest.WhenNothingIsDueNothingIsDone", "speed"},
    {"PoolManagerTest.ABlockIsItsPayloadAndEightBytes", "memory"},
    {"PoolManagerTest.CompactionAndDeathReturnPagesToTheOs", "memory"},
};

constexpr std::string_view kNeedMoving[] = {
    "VerifierTest.CatchesBrokenMarkers",
};

}  // namespace

std::span<const CostTest> CostTests() { return kCostTests; }
std::span<const std::string_view> TestsThatNeedMoving() { return kNeedMoving; }

}  // namespace Validate
