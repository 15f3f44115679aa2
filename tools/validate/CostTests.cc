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

}  // namespace

std::span<const CostTest> CostTests() { return kCostTests; }

}  // namespace Validate
