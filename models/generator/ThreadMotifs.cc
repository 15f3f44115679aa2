// Swarm: what a program with threads draws on, beside the usual operations.

#include <algorithm>

#include "models/generator/Swarm.h"

namespace Models {

using enum Opcode;

void Swarm::PlanAnyCycle() {
  constexpr std::array kCollectors = {kCollect, kUntil, kYoung, kStep};
  Plan(random_.Pick(kCollectors), {});
}

// Another thread's local, or a parked fiber's, is the only hold on an object.
void Swarm::PlanDistantLocal() {
  const uint64_t thread = random_.Below(kThreads);
  Plan(kThread, {thread});
  Plan(kNew, {random_.Between(kFirstLocal, kFirstPin - 1), DrawMotifType()});
  if (random_.OneIn(2)) random_.OneIn(2) ? Plan(kPark, {}) : Plan(kBlock, {thread});
  Plan(kThread, {(thread + 1) % kThreads});
  PlanAnyCycle();
}

// One thread writes to an old object, and another collects the young.
void Swarm::PlanDistantStore() {
  const uint64_t thread = random_.Below(kThreads);
  const uint64_t holder = random_.Below(kFirstLocal);
  const uint64_t carrier = (holder + 1) % kFirstLocal;
  Plan(kFan, {holder, DrawMotifType()});
  Plan(kCollect, {});
  Plan(kThread, {thread});
  Plan(kNew, {carrier});
  Plan(kStore, {holder, random_.Below(8), carrier});
  Plan(kDrop, {carrier});
  if (random_.OneIn(2)) Plan(random_.OneIn(2) ? kLeave : kBlock, {thread});
  Plan(kThread, {(thread + 1) % kThreads});
  Plan(kYoung, {1});
}

void Swarm::PlanErrand() {
  constexpr std::array kChores = {kNew, kStore, kLoad, kCopy, kDrop, kInsert, kFill};
  const uint64_t count = random_.Between(1, 4);
  Plan(kChain, {random_.Below(kFirstLocal), static_cast<uint64_t>(ObjectType::kTracked)});
  Plan(kMeanwhile, {random_.Below(kThreads), count});
  for (uint64_t i = 0; i < count; ++i) Plan(random_.Pick(kChores), {});
  PlanAnyCycle();
}

void Swarm::PlanLateThread() {
  const uint64_t thread = random_.Below(kThreads);
  Plan(kJoin, {thread});
  if (random_.OneIn(2)) Plan(kStart, {});
  Plan(kLate, {thread});
  Plan(kFrame, {});
}

// A stress mode makes the safe points that only wait do a step's work.
void Swarm::PlanStressedSafePoints() {
  constexpr std::array kSafePoints = {kSafepoint, kSafepoint, kBlock, kPark};
  Plan(kStress, {static_cast<uint64_t>(Stress::kCollectAlways)});
  if (random_.OneIn(2)) Plan(kStress, {});
  for (uint64_t count = random_.Between(1, 4); count > 0; --count)
    Plan(random_.Pick(kSafePoints), {});
}

void Swarm::PlanThreads() {
  constexpr std::array kMotifs = {&Swarm::PlanDistantLocal, &Swarm::PlanDistantStore,
                                  &Swarm::PlanErrand, &Swarm::PlanLateThread,
                                  &Swarm::PlanStressedSafePoints};
  constexpr auto kFirst = static_cast<uint64_t>(kThread);
  if (random_.OneIn(6)) {
    (this->*random_.Pick(kMotifs))();
  } else if (random_.OneIn(3)) {
    Plan(kThread, {random_.Below(kThreads)});
  } else {
    Plan(static_cast<Opcode>(random_.Between(kFirst, static_cast<uint64_t>(kResume))), {});
  }
  std::ranges::reverse(motif_);
}

}  // namespace Models
