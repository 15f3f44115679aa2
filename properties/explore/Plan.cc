#include "properties/explore/Plan.h"

namespace Explore {
namespace {

using Models::ObjectType;

constexpr Extent kTwo = {.objects = 2, .in_every_order = 2};
constexpr Extent kThree = {.objects = 3, .in_every_order = 2};
constexpr Extent kTwoWithOneEdge = {.objects = 2, .in_every_order = 0, .edges = 1};
// The least that can hide an object from marking: two holders, and an edge to move between them.
constexpr Extent kThreeWithOneEdge = {.objects = 3, .in_every_order = 0, .edges = 1};
constexpr Extent kThreeWithTwoEdges = {.objects = 3, .in_every_order = 0, .edges = 2};
constexpr Extent kThreeWithThreeEdges = {.objects = 3, .in_every_order = 0, .edges = 3};
constexpr Extent kFour = {.objects = 4, .in_every_order = 3};
constexpr Extent kFourInEveryOrder = {.objects = 4, .in_every_order = 4};

constexpr std::string_view kMovingCollect = "collect move=all";
// The second cycle meets the stubs of the first, and the final collection those of the second.
constexpr std::string_view kMovingCycles = "until idle move=all\nuntil idle move=all";
// What a mutation tells the collector is needed by the next young cycle, not by this one.
constexpr std::string_view kFinishThenYoung = "until idle\nyoung finish=yes";
constexpr std::string_view kCramped = "pool=1024 worklist=1 addresses=quarantine";
// A full marking traces the holders again in steps, and a young one keeps remembered targets.
constexpr std::string_view kNoExactPass = "pool=256 addresses=reuse rescan=0";

// Cheap ones first, since the first finding ends the search.
constexpr Scenario kScenarios[] = {
    {"Collect", kTwo, kFour, "collect"},
    {"Collect, exact", kTwo, kFour, "collect move=all stack=none"},
    {"Collect in mid-cycle", kTwo, kFour, "until mark move=all\nstep 1\ncollect move=all"},
    {"steps, moving nothing", kTwo, kFour, "until idle move=none"},
    {"Step", kTwo, kFour, "stress collect\nstress move\nframe\nframe"},
    {.name = "Collect, roots on the stack",
     .quick = kTwo,
     .full = kFour,
     .collection = kMovingCollect,
     .hold = Hold::kLocals},
    {.name = "steps, roots on the stack",
     .quick = kTwo,
     .full = kFour,
     .collection = kMovingCycles,
     .hold = Hold::kLocals},
    {.name = "Collect, destructors, overflow",
     .quick = kTwo,
     .full = kFour,
     .collection = kMovingCollect,
     .heap = kCramped,
     .type = ObjectType::kTracked},
    {.name = "steps, destructors, overflow",
     .quick = kTwo,
     .full = kFour,
     .collection = kMovingCycles,
     .heap = kCramped,
     .type = ObjectType::kTracked},
    {.name = "Collect, roots are loans",
     .quick = kTwo,
     .full = kFour,
     .collection = kMovingCollect,
     .type = ObjectType::kMovableCustom,
     .hold = Hold::kLoans},
    {.name = "steps, roots are loans",
     .quick = kTwo,
     .full = kFour,
     .collection = "young finish=yes\nuntil idle move=all\nuntil idle move=all",
     .type = ObjectType::kMovableCustom,
     .hold = Hold::kLoans},
    {.name = "young cycles as tags wrap, any old",
     .quick = kTwo,
     .full = kThree,
     .collection = "young finish=yes\nuntil idle move=all\nyoung finish=yes",
     .heap = "addresses=reuse epoch=249",
     .with_old_objects = true},
    {.name = "young cycles, any objects old",
     .quick = kThree,
     .full = kFour,
     .collection = "young finish=yes\nyoung finish=yes",
     .type = ObjectType::kTracked,
     .with_old_objects = true},
    {"Collect, moving all", kThree, kFourInEveryOrder, kMovingCollect},
    {"steps, moving all", kThree, kFourInEveryOrder, kMovingCycles},
    {.name = "mutation in a moving cycle",
     .quick = kThreeWithOneEdge,
     .full = kThree,
     .collection = "start move=all",
     .after_mutation = "until idle",
     .type = ObjectType::kTracked},
    {.name = "mutation in the cycle after a move",
     .quick = kThreeWithOneEdge,
     .full = kThreeWithThreeEdges,
     .collection = "until idle move=all\nstart move=none",
     .after_mutation = "until idle"},
    {"mutation in a young cycle", kThreeWithOneEdge, kThree, "young", kFinishThenYoung},
    {.name = "mutation in a young cycle, any old",
     .quick = kTwoWithOneEdge,
     .full = kThreeWithTwoEdges,
     .collection = "young",
     .after_mutation = kFinishThenYoung,
     .with_old_objects = true},
    {.name = "raw stores in a cycle",
     .quick = kTwoWithOneEdge,
     .full = kThreeWithThreeEdges,
     .collection = "start move=none",
     .after_mutation = "until idle",
     .type = ObjectType::kAnchored,
     .through_raw_addresses = true},
    {.name = "raw stores in a young cycle, any old",
     .quick = kTwoWithOneEdge,
     .full = kThreeWithTwoEdges,
     .collection = "young",
     .after_mutation = kFinishThenYoung,
     .type = ObjectType::kCustom,
     .through_raw_addresses = true,
     .with_old_objects = true},
    {.name = "raw transfers in a cycle",
     .quick = kThreeWithOneEdge,
     .full = kThree,
     .collection = "start move=none",
     .after_mutation = "until idle",
     .type = ObjectType::kCustom,
     .change = Change::kContainers,
     .through_raw_addresses = true},
    {.name = "raw transfers in a young cycle, any old",
     .quick = kTwoWithOneEdge,
     .full = kThreeWithTwoEdges,
     .collection = "young",
     .after_mutation = kFinishThenYoung,
     .heap = kNoExactPass,
     .type = ObjectType::kCustom,
     .change = Change::kContainers,
     .through_raw_addresses = true,
     .with_old_objects = true},
    {.name = "transfers, pass in steps",
     .quick = kThreeWithOneEdge,
     .full = kThree,
     .collection = "start move=all",
     .after_mutation = "until idle",
     .heap = kNoExactPass,
     .type = ObjectType::kMovableCustom,
     .change = Change::kContainers},
};

}  // namespace

std::span<const Scenario> Scenarios() { return kScenarios; }

Bound BoundNamed(std::string_view name) { return name == "full" ? Bound::kFull : Bound::kQuick; }

}  // namespace Explore
