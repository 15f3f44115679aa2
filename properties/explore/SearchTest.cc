// An operation that names an empty register takes another, so a wrong program would pass as easily
// as a right one. These check that the programs do what the search says of them.

#include <gtest/gtest.h>

#include <csignal>
#include <set>
#include <string>

#include "models/harness/Executor.h"
#include "models/program/Text.h"
#include "properties/explore/Search.h"
#include "properties/explore/Setup.h"

namespace Explore {
namespace {

using Models::Id;

// The registers, then each object's fields.
std::vector<Id> StateAfter(const Operations& operations) {
  Models::Executor executor({});
  for (const Models::Operation& operation : operations) executor.Execute(operation);
  const Models::Model& model = executor.GetWorld().model;
  std::vector<Id> state(model.registers.begin(), model.registers.end());
  for (Id id = 1; id <= model.LastId(); ++id) {
    state.insert(state.end(), model[id].slots.begin(), model[id].slots.end());
  }
  EXPECT_FALSE(executor.Finish().failure);
  return state;
}

Id& At(std::vector<Id>& state, Place place) {
  if (place.field == Place::kRoot) return state[place.index];
  return state[Models::kRegisters + place.index * kFields + place.field];
}

std::vector<Id> StateOf(const Graph& graph) {
  std::vector<Id> state(Models::kRegisters);
  for (size_t object = 0; object < graph.size; ++object) {
    if (Has(graph.roots, object)) state[object] = object + 1;
    for (const uint8_t target : graph.targets[object]) {
      state.push_back(target == kNowhere ? Models::kNull : target + 1);
    }
  }
  return state;
}

constexpr Scenario kMutating = {"test", {}, {}, "start move=all", "until idle"};

TEST(Programs, BuildTheirGraph) {
  ForEachGraph({3, 2}, [](const Graph& graph) {
    Operations operations;
    AppendGraph(graph, 0, kMutating, operations);
    ASSERT_EQ(StateAfter(operations), StateOf(graph));
  });
}

TEST(Programs, AgeTheChosenObjectsAndNoOthers) {
  const Graph graph = {3, 0b111, {{{1, 2}, {2, 0}, {2, kNowhere}}}};
  for (ObjectSet old = 0; old < 8; ++old) {
    Operations operations;
    AppendGraph(graph, old, kMutating, operations);
    Models::Executor executor({});
    for (const Models::Operation& operation : operations) executor.Execute(operation);
    const Models::World& world = executor.GetWorld();
    for (size_t object = 0; object < graph.size; ++object) {
      EXPECT_EQ(
          world.inspector.Describe(Models::AddressOf(Memory::Inspector::Peek(world.roots[object])))
              .old,
          Has(old, object));
      for (size_t field = 0; field < kFields; ++field) {
        // The spare root is null, as kNowhere should be.
        EXPECT_EQ(world.model[world.model.registers[object]].slots[field],
                  world.model.registers[graph.targets[object][field]]);
      }
    }
    EXPECT_FALSE(executor.Finish().failure);
  }
}

std::vector<Id> Expected(const Graph& graph, const Mutation& mutation) {
  std::vector<Id> expected = StateOf(graph);
  if (mutation.kind >= Mutation::kMoveContainer) {
    for (uint8_t field = 0; field < kFields; ++field) {
      Id& to = At(expected, {mutation.to.index, field});
      if (mutation.kind == Mutation::kMoveContainer) to = Models::kNull;
      std::swap(to, At(expected, {mutation.from.index, field}));
    }
    return expected;
  }
  Id value = mutation.kind == Mutation::kClear ? Models::kNull : At(expected, mutation.from);
  if (mutation.kind == Mutation::kNew) {
    value = graph.size + 1;
    expected.resize(expected.size() + kFields);
  }
  At(expected, mutation.to) = value;
  if (mutation.kind == Mutation::kMove) At(expected, mutation.from) = Models::kNull;
  return expected;
}

void ExpectEachMutationAndNoOther(const Scenario& scenario,
                                  std::vector<Mutation> (*all)(const Graph&)) {
  ForEachGraph({3, 0, 2}, [&](const Graph& graph) {
    for (const Mutation& mutation : all(graph)) {
      Models::Program program;
      AppendGraph(graph, 0, scenario, program.operations);
      AppendMutation(graph, mutation, scenario, program.operations);
      ASSERT_EQ(StateAfter(program.operations), Expected(graph, mutation))
          << Models::Print(program);
    }
  });
}

TEST(Programs, MakeTheirMutationAndNoOther) {
  ExpectEachMutationAndNoOther(kMutating, AllMutations);
  ExpectEachMutationAndNoOther(kMutating, AllTransfers);
}

TEST(Programs, MakeTheSameMutationThroughRawAddresses) {
  Scenario raw = kMutating;
  raw.type = Models::ObjectType::kCustom;
  raw.through_raw_addresses = true;
  ExpectEachMutationAndNoOther(raw, AllMutations);
  ExpectEachMutationAndNoOther(raw, AllTransfers);
}

TEST(Programs, LeaveOnlyLoansToHoldTheRoots) {
  Scenario lent = kMutating;
  lent.type = Models::ObjectType::kMovableCustom;
  lent.hold = Hold::kLoans;
  ForEachGraph({3, 0, 1}, [&](const Graph& graph) {
    Operations operations;
    AppendGraph(graph, 0, lent, operations);
    std::vector<Id> expected = StateOf(graph);
    for (size_t root = 0; root < graph.size; ++root)
      std::swap(expected[root], expected[Models::kFirstLocal + root]);
    ASSERT_EQ(StateAfter(operations), expected);
  });
}

TEST(Mutations, CoverEachPairOfReachablePlaces) {
  // A root names 0, which names 1. Nothing names 2. That makes six places, two of them not null.
  const Graph graph = {3, 1, {{{1, kNowhere}, {kNowhere, kNowhere}, {0, 1}}}};
  EXPECT_EQ(AllMutations(graph).size(), /*clear*/ 2 + /*new*/ 6 + /*copy and move*/ 2 * 2 * 5);
  EXPECT_EQ(AllTransfers(graph).size(), /*move*/ 2 + /*swap*/ 1);
}

std::multiset<std::string> ProgramsOf(Shard shard) {
  std::multiset<std::string> programs;
  Search(
      kMutating, {1, 1}, shard,
      [&](const Models::Program& program) { programs.insert(Models::Print(program)); },
      [](uint64_t) {});
  return programs;
}

TEST(Search, ShardsCoverEachProgramOnce) {
  std::multiset<std::string> joined;
  for (size_t index = 0; index < 3; ++index) joined.merge(ProgramsOf({index, 3}));
  EXPECT_EQ(joined, ProgramsOf({}));
}

TEST(Search, MutatesInEveryPhase) {
  std::set<Models::Phase> phases;
  for (const std::string& text : ProgramsOf({})) {
    const Models::Program program = Models::Parse(text).program;
    Models::Executor executor({});
    for (const Models::Operation& operation : program.operations) {
      if (operation.code == Models::Opcode::kClear) {
        phases.insert(executor.GetWorld().CurrentPhase());
      }
      executor.Execute(operation);
    }
    executor.Finish();
  }
  EXPECT_FALSE(phases.contains(Models::Phase::kIdle));
  EXPECT_EQ(phases.size(), std::size(Models::kPhaseNames) - 1);
}

TEST(Search, ASilentDeathIsAFindingWithItsProgram) {
  const Models::Program last = ParseLines("heap pool=256\nnew r0 Node\ncollect");
  const std::optional<Models::Finding> finding = RunWitnessed([&](const Announce& announce) {
    announce(ParseLines("new r1 Leaf\nnew r2 Leaf\ndrop r1"));
    announce(last);
    std::raise(SIGKILL);
  });
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->Kind(), Models::kCrash);
  EXPECT_EQ(finding->program.heap, last.heap);
  EXPECT_EQ(finding->program.operations, last.operations);
}

}  // namespace
}  // namespace Explore
