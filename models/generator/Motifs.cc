// Swarm: short runs of operations that set up what collectors get wrong. Drawn one by one, five or
// six operations would almost never agree on their registers and their order.

#include <algorithm>

#include "models/generator/Swarm.h"

namespace Models {
namespace {

using enum Opcode;

constexpr auto kMoveAll = static_cast<uint64_t>(MoveChoice::kAll);
constexpr auto kIdle = static_cast<uint64_t>(Phase::kIdle);

uint64_t AnyLocal(Random& random) { return random.Between(kFirstLocal, kFirstPin - 1); }

// Each kind of register as often as any other.
uint64_t AnyHolder(Random& random) {
  constexpr std::array<uint64_t, 4> kFirsts = {0, kFirstLocal, kFirstPin, kFirstWeak};
  return random.Pick(kFirsts) + random.Below(2);
}

}  // namespace

// The operands after those given are drawn as usual.
void Swarm::Plan(Opcode code, std::initializer_list<uint64_t> first_operands) {
  Operation& operation = motif_.emplace_back(DrawOperands(code));
  std::ranges::copy(first_operands, operation.operands.begin());
}

// Objects with no pointers, and arrays, take paths of their own through a collector.
uint64_t Swarm::DrawMotifType() {
  constexpr auto kFirstArray = static_cast<uint64_t>(ObjectType::kPointerArray);
  if (random_.OneIn(2)) return types_.Draw(random_);
  return random_.OneIn(3) ? static_cast<uint64_t>(ObjectType::kLeaf)
                          : kFirstArray + random_.Below(std::size(kArrayNames));
}

void Swarm::PlanEarlyCycle() {
  if (random_.OneIn(2)) Plan(kUntil, {kIdle});
  random_.OneIn(4) ? Plan(kYoung, {0}) : Plan(kStart, {});
  if (random_.OneIn(2)) Plan(kStep, {});
}

// The only edge to an object moves from a holder that marking has yet to reach into a new one.
void Swarm::PlanMovedEdge() {
  const uint64_t holder = random_.Below(kFirstLocal);
  const uint64_t keeper = (holder + 1) % kFirstLocal;
  const uint64_t carrier = AnyLocal(random_);
  const uint64_t slot = random_.Below(8);
  Plan(kFan, {holder, DrawMotifType(), random_.Between(4, 7)});
  PlanEarlyCycle();
  Plan(random_.OneIn(8) ? kNest : kLoad, {carrier, holder, slot});
  Plan(kClear, {holder, slot});
  Plan(kNew, {keeper});
  Plan(kStore, {keeper, 0, carrier});
  Plan(kStep, {});
}

// The only hold on an object passes from one kind of register to another in mid-cycle.
void Swarm::PlanHandover() {
  const uint64_t from = AnyHolder(random_);
  Plan(kNew, {from, random_.OneIn(2) ? static_cast<uint64_t>(ObjectType::kLeaf) : DrawMotifType()});
  // An address that was taken before the cycle passes no barrier.
  if (!random_.OneIn(4)) Plan(kWrite, {from});
  PlanEarlyCycle();
  if (random_.OneIn(2)) {
    Plan(kCopy, {AnyHolder(random_), from});
  } else {
    Plan(kPoint, {AnyLocal(random_) - kFirstLocal, from});
  }
  Plan(kDrop, {from});
  Plan(kUntil, {kIdle});
}

// A local takes a member that still names a stub, and outlasts the cycles that would free that.
void Swarm::PlanStaleLocal() {
  const uint64_t holder = random_.Below(kFirstLocal);
  Plan(kFan, {holder, DrawMotifType()});
  Plan(kUntil, {kIdle, kMoveAll});
  Plan(kLoad, {AnyLocal(random_), holder});
  for (int cycle = 0; cycle < 2; ++cycle) random_.OneIn(2) ? Plan(kCollect, {}) : Plan(kUntil, {});
}

// Memory runs out part of the way through a compaction.
void Swarm::PlanStarvedMove() {
  for (int list = 0; list < 2; ++list) Plan(kChain, {random_.Below(kFirstLocal)});
  Plan(kFail, {random_.Below(3)});
  random_.OneIn(2) ? Plan(kCollect, {kMoveAll}) : Plan(kUntil, {kIdle, kMoveAll});
  Plan(kFail, {0, static_cast<uint64_t>(Failing::kNever)});
}

// Only an old object, or a register of any kind, holds a new one through a young cycle.
void Swarm::PlanYoungInOld() {
  const uint64_t holder = random_.Below(kFirstLocal);
  const uint64_t newborn = AnyHolder(random_);
  Plan(kFan, {holder, DrawMotifType(), random_.Between(4, 7)});
  random_.OneIn(2) ? Plan(kCollect, {}) : Plan(kYoung, {1});
  Plan(kNew, {newborn});
  Plan(kStore, {holder, random_.Below(8), newborn});
  if (!random_.OneIn(4)) Plan(kDrop, {newborn});
  Plan(kYoung, {});
}

// A dead large pool is still held when a limit is set and a larger block is asked for. The limit
// rises a pool at a time, so that it passes just above what is committed.
void Swarm::PlanSpareUnderLimit() {
  constexpr uint64_t kEightBytesOver = 4;
  static_assert(kOffsets[kEightBytesOver] == 8);
  const uint64_t holder = random_.Below(kFirstLocal);
  Plan(kCollect, {});
  Plan(kFit, {holder, static_cast<uint64_t>(Edge::kLarge), kEightBytesOver});
  Plan(kDrop, {holder});
  Plan(kUntil, {static_cast<uint64_t>(Phase::kRelease)});
  const uint64_t lowest = random_.Between(1, 6);
  for (uint64_t pools = lowest; pools < lowest + 3; ++pools) {
    Plan(kLimit, {pools});
    Plan(kFit, {holder, static_cast<uint64_t>(Edge::kPool)});
  }
  Plan(kStep, {});
  Plan(kLimit, {0});
}

// Many scenes share one opcode. Only a large one has pools of the real size, and bytes make few of
// them large.
void Swarm::PlanScene() {
  const bool large = random_.OneIn(6);
  if (large || random_.OneIn(2)) {
    Plan(kScene, {random_.Below(std::size(kSceneNames)), random_.Byte(), large ? 1U : 0U});
  }
}

void Swarm::PlanMotif() {
  constexpr std::array kMotifs = {
      &Swarm::PlanMovedEdge,   &Swarm::PlanHandover,     &Swarm::PlanStaleLocal,
      &Swarm::PlanStarvedMove, &Swarm::PlanYoungInOld,   &Swarm::PlanSpareUnderLimit,
      &Swarm::PlanScene,       &Swarm::PlanRawStore,     &Swarm::PlanHiddenTransfer,
      &Swarm::PlanShuttle,     &Swarm::PlanTwoTransfers, &Swarm::PlanLoan,
      &Swarm::PlanWill,        &Swarm::PlanVectorOwner};
  (this->*random_.Pick(kMotifs))();
  std::ranges::reverse(motif_);
}

}  // namespace Models
