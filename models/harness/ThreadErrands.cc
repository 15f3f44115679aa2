// Threads: operations that run in the middle of another thread's safe point.

#include <algorithm>

#include "models/harness/Handlers.h"
#include "models/scheduler/Crew.h"

namespace Models {
namespace {

// It reaches no safe point, and puts no word on the stack that the model does not know.
bool SuitsErrand(Opcode code) {
  using enum Opcode;
  constexpr std::array kSuitable = {kNew,     kStore,  kLoad,     kClear, kCopy,   kDrop, kInsert,
                                    kErase,   kResize, kTransfer, kClone, kBorrow, kPut,  kTake,
                                    kCompare, kCast,   kExpire,   kArray, kChain,  kFan,  kFill,
                                    kKeep,    kPeek,   kPoke,     kHand,  kTrade,  kSteal};
  return std::ranges::count(kSuitable, code) != 0;
}

}  // namespace

bool Threads::AddToErrand(const Operation& operation) {
  if (errands_.empty() || errands_.back().room == 0 || !SuitsErrand(operation.code)) return false;
  --errands_.back().room;
  errands_.back().operations.push_back(operation);
  return true;
}

void Threads::OfferChance(bool in_destructor) {
  if (errands_.empty() || !world_.in_safe_point || crew_->Current() != driver_) return;
  // Under a stress mode the driver may itself be blocking, and then cannot call Configure.
  if (world_.destructors_forbidden) return;
  const Memory::Options options = world_.collector.GetOptions();
  ApplyStress(false);
  RunErrands(in_destructor);
  if (world_.IsStressed()) world_.collector.Configure(options);
}

void Threads::RunErrands(bool in_destructor) {
  while (!errands_.empty() && !world_.Failed()) {
    Errand& next = errands_.front();
    if (next.in_destructor && !in_destructor) return;
    if (next.chances_to_skip != 0) {
      --next.chances_to_skip;
      return;
    }
    const size_t thread = next.thread != driver_ ? next.thread : (driver_ + 1) % kThreads;
    if (!LetGo(thread)) return;
    MakeRunning(thread);
    if (crew_->IsSuspended(thread)) return world_.Note(Event::kCameIntoAStop);
    world_.Note(in_destructor ? Event::kRanBesideDestructor : Event::kRanBetweenPhases);
    RunErrand(next, thread);
    errands_.erase(errands_.begin());
  }
}

void Threads::RunErrand(const Errand& errand, size_t thread) {
  const size_t requested_bytes = world_.requested_bytes;
  world_.in_safe_point = false;
  SwitchLocals(thread);
  crew_->Start(thread, [&] {
    for (const Operation& operation : errand.operations) {
      if (!world_.Failed()) Perform(world_, operation);
    }
  });
  SwitchLocals(driver_);
  if (errand.afterwards == Afterwards::kBlock) Block(thread);
  if (errand.afterwards == Afterwards::kLeave) Leave(thread);
  world_.in_safe_point = true;
  world_.requested_bytes = requested_bytes;
  interleaved_ = true;
  // The real cycle may be yet to begin: it may free what was dropped, and age what was made.
  world_.model.SafePoint();
  world_.model.Age();
}

}  // namespace Models
