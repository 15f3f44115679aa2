// Swarm: motifs for raw addresses, and for the containers and storage that objects own.

#include "models/generator/Swarm.h"

namespace Models {
namespace {

using enum Opcode;
using Type = ObjectType;

constexpr auto kIdle = static_cast<uint64_t>(Phase::kIdle);
constexpr auto kMark = static_cast<uint64_t>(Phase::kMark);
constexpr auto kSwap = static_cast<uint64_t>(Handover::kSwap);

uint64_t RootAfter(uint64_t root) { return (root + 1) % kFirstLocal; }

}  // namespace

uint64_t Swarm::DrawOneOf(std::initializer_list<ObjectType> types) {
  return static_cast<uint64_t>(types.begin()[random_.Below(types.size())]);
}

// Stops somewhere in a marking.
void Swarm::PlanFewSteps() {
  Plan(kUntil, {kIdle});
  if (random_.OneIn(4)) Plan(kYoung, {0});
  Plan(kUntil, {kMark});
  for (uint64_t steps = random_.Below(3); steps > 0; --steps) Plan(kStep, {random_.Between(1, 6)});
}

// Leaves what `hidden` holds at the end of two links from `holder`, where marking comes late.
void Swarm::PlanBehindNode(uint64_t holder, uint64_t hidden) {
  Plan(kNew, {holder, static_cast<uint64_t>(Type::kLink)});
  Plan(kStore, {holder, 0, hidden});
  Plan(kCopy, {hidden, holder, 0});
  Plan(kNew, {holder, static_cast<uint64_t>(Type::kLink)});
  Plan(kStore, {holder, 0, hidden});
  Plan(kDrop, {hidden});
}

// An old or marked object gets the only edge to another through a raw address.
void Swarm::PlanRawStore() {
  const uint64_t holder = random_.Below(kFirstLocal);
  const uint64_t kept = random_.Below(kKept);
  const uint64_t carrier = random_.Between(kFirstLocal, kFirstPin - 1);
  Plan(kFan, {holder,
              DrawOneOf({Type::kAnchored, Type::kLarge, Type::kFile, Type::kCustom, Type::kDeque,
                         Type::kFixedStdVector, Type::kFixedVector}),
              random_.Between(2, 7)});
  Plan(kKeep, {kept, holder});
  if (random_.OneIn(2)) {
    Plan(kCollect, {});
    Plan(kNew, {carrier});
  } else {
    const uint64_t slot = random_.Below(8);
    Plan(kFan, {RootAfter(holder), static_cast<uint64_t>(Type::kNode), 2});
    PlanFewSteps();
    Plan(kSteal, {carrier, RootAfter(holder), slot});
  }
  Plan(kPoke, {kept, random_.Below(8), carrier, random_.Below(2)});
  Plan(kDrop, {carrier});
  Plan(kYoung, {1});
  Plan(kUntil, {kIdle});
}

// A container passes between a holder that marking has seen and one that it has not.
void Swarm::PlanHiddenTransfer() {
  const uint64_t near = random_.Below(kFirstLocal);
  const uint64_t far = RootAfter(near);
  const uint64_t path = RootAfter(far);
  const uint64_t local = random_.Between(kFirstLocal, kFirstPin - 1);
  const uint64_t raw_ends = random_.Below(3);
  const uint64_t type = raw_ends != 0 || random_.OneIn(2)
                            ? DrawOneOf({Type::kCustom, Type::kDeque, Type::kQueue,
                                         Type::kFixedStdVector, Type::kFixedVector})
                            : DrawOneOf({Type::kStdVector, Type::kList, Type::kMap, Type::kSet,
                                         Type::kUniquePtr, Type::kDeep});
  const uint64_t how = random_.Between(1, 2);
  Plan(kFan, {near, type, random_.Below(3)});
  Plan(kKeep, {0, near});
  if (random_.OneIn(3)) Plan(kYoung, {1});
  Plan(kFan, {far, type, random_.Between(1, 4)});
  Plan(kKeep, {1, far});
  PlanBehindNode(path, far);
  random_.OneIn(4) ? Plan(kYoung, {0}) : PlanFewSteps();
  for (uint64_t rounds = random_.Between(1, 3); rounds > 0; --rounds) {
    if (raw_ends == 2) Plan(kTrade, {rounds % 2, 1 - rounds % 2, how});
    if (raw_ends == 1) Plan(kHand, {1, near, how});
    if (raw_ends == 0) {
      Plan(kLoad, {local, path, 0});
      Plan(kLoad, {local, local, 0});
      Plan(kTransfer, {near, local, how});
      Plan(kDrop, {local});
    }
    Plan(kStep, {random_.Between(1, 4)});
  }
  Plan(kUntil, {kIdle});
}

// A container that marking has missed goes to and fro between two holders that it has seen, and so
// may dodge a pass that takes several steps. A chain puts them in different pools.
void Swarm::PlanShuttle() {
  const uint64_t near = random_.Below(kFirstLocal);
  const uint64_t other = RootAfter(near);
  const uint64_t far = RootAfter(other);
  const uint64_t path = RootAfter(far);
  const uint64_t local = random_.Between(kFirstLocal, kFirstPin - 1);
  const uint64_t type = DrawOneOf({Type::kStdVector, Type::kDeque, Type::kList, Type::kMap});
  Plan(kNew, {near, type});
  Plan(kChain, {path, type, 7});
  Plan(kNew, {other, type});
  Plan(kFan, {far, type, 1});
  PlanBehindNode(path, far);
  Plan(kUntil, {kIdle});
  Plan(kUntil, {kMark});
  Plan(kStep, {random_.Between(2, 5)});
  Plan(kLoad, {local, path, 0});
  Plan(kLoad, {local, local, 0});
  Plan(kTransfer, {near, local, kSwap});
  Plan(kDrop, {local});
  Plan(kStep, {random_.Between(1, 7)});
  for (int round = 0; round < 3; ++round) {
    Plan(kTransfer, {near, other, kSwap});
    Plan(kStep, {1});
  }
  Plan(kUntil, {kIdle});
}

// A pass finds a hidden container. Before marking has traced the holder in it, that holder's own
// container is hidden too.
void Swarm::PlanTwoTransfers() {
  const uint64_t near = random_.Below(kFirstLocal);
  const uint64_t other = RootAfter(near);
  const uint64_t far = RootAfter(other);
  const uint64_t path = RootAfter(far);
  const uint64_t local = random_.Between(kFirstLocal, kFirstPin - 1);
  const uint64_t type = DrawOneOf({Type::kFixedStdVector, Type::kDeque, Type::kCustom});
  Plan(kNew, {near, type});
  Plan(kFan, {other, type, 1});
  Plan(kNew, {far, type});
  Plan(kStore, {far, 0, other});
  Plan(kNew, {other, type});
  Plan(kKeep, {0, near});
  Plan(kKeep, {1, far});
  PlanBehindNode(path, far);
  Plan(kUntil, {kIdle});
  Plan(kUntil, {kMark});
  Plan(kStep, {random_.Between(2, 5)});
  Plan(kTrade, {0, 1, kSwap});
  Plan(kStep, {random_.Between(1, 8)});
  Plan(kLoad, {local, near, 0});
  Plan(kTransfer, {other, local, kSwap});
  Plan(kDrop, {local});
  Plan(kUntil, {kIdle});
}

// Only a reference into its container holds an object. In mid-marking the program may go on from
// there to a reference into a second container.
void Swarm::PlanLoan() {
  const uint64_t owner = random_.Below(kFirstLocal);
  const uint64_t inner = RootAfter(owner);
  const uint64_t loan = random_.Below(2);
  constexpr uint64_t kCarrier = kFirstPin - 1;
  for (const uint64_t root : {owner, inner}) {
    Plan(kFan, {root,
                DrawOneOf({Type::kStdVector, Type::kDeque, Type::kList, Type::kQueue,
                           Type::kMovableCustom}),
                random_.Between(1, 3)});
  }
  Plan(kStore, {owner, 0, inner});
  Plan(kLend, {loan, owner, 0});
  Plan(kDrop, {owner});
  Plan(kNew, {inner});
  if (random_.OneIn(2)) {
    PlanFewSteps();
    Plan(kTake, {kCarrier, loan});
    Plan(kLend, {1 - loan, kCarrier});
    Plan(kPut, {loan, inner});
    Plan(kDrop, {kCarrier});
  }
  PlanAnyCycle();
  Plan(kTake, {owner, random_.Below(2)});
}

// A destructor hands its Vector or Function, with the living and the dying in it, to a survivor.
void Swarm::PlanWill() {
  const uint64_t testator = random_.Below(kFirstLocal);
  const uint64_t heir = RootAfter(testator);
  const uint64_t type = DrawOneOf({Type::kVectorOwner, Type::kFunctionOwner});
  Plan(kNew, {heir, type});
  if (random_.OneIn(2)) Plan(kYoung, {1});
  Plan(kFan, {testator, type, random_.Between(1, 4)});
  if (random_.OneIn(2)) Plan(kStore, {testator});
  Plan(kWill, {testator, heir});
  Plan(kDrop, {testator});
  PlanAnyCycle();
  Plan(kLoad, {testator, heir});
}

// A Vector's owner is of any kind and is held in any way, while all that can move does.
void Swarm::PlanVectorOwner() {
  constexpr auto kMoveAll = static_cast<uint64_t>(MoveChoice::kAll);
  const uint64_t owner = random_.Below(kFirstWeak);
  const uint64_t other = random_.Below(kFirstLocal);
  const uint64_t type =
      DrawOneOf({Type::kVector, Type::kRecordVector, Type::kFixedVector, Type::kVectorOwner});
  Plan(kFan, {owner, type});
  Plan(kFan, {other, type});
  if (random_.OneIn(2)) PlanEarlyCycle();
  Plan(kAbroad, {owner, other});
  random_.OneIn(2) ? Plan(kCollect, {kMoveAll}) : Plan(kUntil, {kIdle, kMoveAll});
}

}  // namespace Models
