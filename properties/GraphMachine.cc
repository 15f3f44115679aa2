// State-machine properties. Each command is drawn knowing the model's graph, so unlike a random
// program's operations it always has something to act on: an edge to follow, move or cut. Running a
// command records its operations, and the harness then checks the collector after each of them.

#include <gtest/gtest.h>
#include <rapidcheck/state.h>

#include <array>
#include <memory>
#include <vector>

#include "models/program/Text.h"
#include "models/reference/Model.h"
#include "models/runner/Run.h"
#include "properties/Property.h"

namespace Properties {
namespace {

using Models::kNull;
using Models::Model;
using Models::ObjectType;
using Models::Opcode;
using Models::Operation;
using Models::Program;
using Operations = std::vector<Operation>;

constexpr uint64_t kRoots = 4;
constexpr uint64_t kSpare = kRoots;  // Carries an edge while it moves.
constexpr uint64_t kSlots = 2;

// Each has kSlots plain slots, and they move in different ways or not at all.
constexpr std::array kTypes = {ObjectType::kNode,       ObjectType::kTracked,
                               ObjectType::kMonster,    ObjectType::kAnchored,
                               ObjectType::kSecondBase, ObjectType::kVirtualBase};

uint64_t Below(uint64_t bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<uint64_t>(0, bound));
}

uint64_t FilledRoot(const Model& model) {
  std::vector<uint64_t> filled;
  for (uint64_t root = 0; root < kRoots; ++root) {
    if (model.registers[root] != kNull) filled.push_back(root);
  }
  RC_PRE(!filled.empty());
  return filled[Below(filled.size())];
}

struct Member {
  uint64_t root;
  uint64_t slot;
};

Member AnyMember(const Model& model) { return {FilledRoot(model), Below(kSlots)}; }

Member FilledMember(const Model& model) {
  const Member member = AnyMember(model);
  RC_PRE(model[model.registers[member.root]].slots[member.slot] != kNull);
  return member;
}

Operation NewIn(uint64_t root) {
  return {Opcode::kNew, {root, static_cast<uint64_t>(kTypes[Below(kTypes.size())])}};
}

Operations Allocate(const Model& /*model*/) { return {NewIn(Below(kRoots))}; }

Operations Grow(const Model& model) {
  const Member to = AnyMember(model);
  return {NewIn(kSpare), {Opcode::kStore, {to.root, to.slot, kSpare}}, {Opcode::kDrop, {kSpare}}};
}

Operations CopyIntoMember(const Model& model) {
  const Member to = AnyMember(model);
  return {{Opcode::kStore, {to.root, to.slot, FilledRoot(model)}}};
}

Operations Follow(const Model& model) {
  const Member from = FilledMember(model);
  return {{Opcode::kLoad, {Below(kRoots), from.root, from.slot}}};
}

Operations Cut(const Model& model) {
  const Member member = FilledMember(model);
  return {{Opcode::kClear, {member.root, member.slot}}};
}

// The classic way to hide an object from an incremental marker.
Operations MoveEdge(const Model& model) {
  const Member from = FilledMember(model);
  const Member to = AnyMember(model);
  return {{Opcode::kLoad, {kSpare, from.root, from.slot}},
          {Opcode::kClear, {from.root, from.slot}},
          {Opcode::kStore, {to.root, to.slot, kSpare}},
          {Opcode::kDrop, {kSpare}}};
}

Operations Drop(const Model& model) { return {{Opcode::kDrop, {FilledRoot(model)}}}; }

constexpr auto kMoveAll = static_cast<uint64_t>(Models::MoveChoice::kAll);

Operations Compact(const Model& /*model*/) { return {{Opcode::kCollect, {kMoveAll, Below(2)}}}; }

Operations Step(const Model& /*model*/) {
  return {{Opcode::kStart, {kMoveAll}}, {Opcode::kStep, {1 + Below(4)}}};
}

Operations RunToPhase(const Model& /*model*/) {
  return {{Opcode::kUntil, {Below(std::size(Models::kPhaseNames)), kMoveAll}}};
}

using Move = Operations (*)(const Model&);

class Command : public rc::state::Command<Model, Program> {
 public:
  explicit Command(Operations operations) : operations_(std::move(operations)) {}

  // Shrinking can remove the command that filled a register.
  void checkPreconditions(const Model& model) const override {
    for (const auto& [code, operands] : operations_) {
      if (code == Opcode::kLoad) RC_PRE(model.registers[operands[1]] != kNull);
      if (code == Opcode::kStore || code == Opcode::kClear) {
        RC_PRE(model.registers[operands[0]] != kNull);
      }
    }
  }

  void apply(Model& model) const override {
    auto& roots = model.registers;
    for (const auto& [code, at] : operations_) {
      if (code == Opcode::kNew) roots[at[0]] = model.Create(static_cast<ObjectType>(at[1]), 0);
      if (code == Opcode::kStore) model.SlotsOf(roots[at[0]])[at[1]] = roots[at[2]];
      if (code == Opcode::kLoad) roots[at[0]] = model.SlotsOf(roots[at[1]])[at[2]];
      if (code == Opcode::kClear) model.SlotsOf(roots[at[0]])[at[1]] = kNull;
      if (code == Opcode::kDrop) roots[at[0]] = kNull;
    }
  }

  void run(const Model& /*model*/, Program& program) const override {
    program.operations.insert(program.operations.end(), operations_.begin(), operations_.end());
  }

  void show(std::ostream& out) const override {
    for (const Operation& operation : operations_) out << Models::Print(operation) << "; ";
  }

 private:
  Operations operations_;
};

void RunMachine(std::vector<Move> moves) {
  moves.insert(moves.end(), {Allocate, Grow, Grow, CopyIntoMember, CopyIntoMember, Follow, Follow,
                             Cut, MoveEdge, MoveEdge, Drop});
  const auto draw = [moves](const Model& model) {
    return rc::gen::exec([moves, model]() -> std::shared_ptr<const Command::CommandType> {
      return std::make_shared<Command>(moves[Below(moves.size())](model));
    });
  };
  // RapidCheck's own sizes would give a mean of only 26 commands.
  const auto commands = *rc::gen::resize(120, rc::state::gen::commands(Model(), draw));
  Program program = *Programs(0, 0);
  rc::state::runAll(commands, Model(), program);
  Models::RunOrDie(program);
}

TEST(GraphMachine, EdgesSurviveCompaction) {
  ForAll(50, [] { RunMachine({Compact}); });
}

TEST(GraphMachine, EdgesSurviveMutationBetweenSteps) {
  ForAll(50, [] { RunMachine({Step, Step, Step, Step, RunToPhase}); });
}

TEST(GraphMachine, EdgesSurviveCompactionInMidCycle) {
  ForAll(50, [] { RunMachine({Step, Step, RunToPhase, RunToPhase, Compact}); });
}

}  // namespace
}  // namespace Properties
