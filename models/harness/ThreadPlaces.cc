// Threads: joining, blocking, leaving and parking, and whose locals are in the registers.

#include <algorithm>

#include "models/harness/Handlers.h"
#include "models/harness/Registers.h"
#include "models/harness/SafePoints.h"
#include "models/scheduler/Crew.h"

namespace Models {

void Threads::SwapFrame(size_t frame) {
  for (size_t local = 0; local < kLocals; ++local) {
    const size_t other = frame * kLocals + local;
    std::swap(world_.locals[local], world_.other_locals[other]);
    std::swap(world_.stack[local], world_.other_words[other]);
    std::swap(world_.model.registers[kFirstLocal + local], world_.model.other_locals[other]);
  }
}

void Threads::ClearLocals() {
  for (size_t local = 0; local < kLocals; ++local) SetLocal(world_, local, {}, 0, kNull);
  ShowStack();
}

// The collector reads each thread's words from a place that does not change with the registers.
void Threads::ShowStack() { seats_[current_].stack = world_.stack; }

void Threads::SwitchLocals(size_t thread) {
  ShowStack();
  SwapFrame(current_);
  SwapFrame(current_ = thread);
}

bool Threads::MakeCurrent(size_t thread) {
  const bool changes = thread != current_;
  SwitchLocals(thread);
  return MakeRunning(thread) || changes;
}

bool Threads::MakeRunning(size_t thread) {
  Seat& seat = seats_[thread];
  if (seat.place == Place::kRunning) return false;
  crew_->Start(thread, [this, &seat] {
    if (seat.place == Place::kOutside) {
      seat.scope.emplace(world_.collector);
      world_.inspector.SetStack(seat.stack);
    }
    seat.blocking.reset();
    seat.place = Place::kRunning;
  });
  return true;
}

bool Threads::Block(size_t thread) {
  Seat& seat = seats_[thread];
  if (seat.place != Place::kRunning) return false;
  crew_->Start(thread, [&seat] { seat.blocking.emplace(); });
  seat.place = Place::kBlocked;
  return true;
}

// The heap is t0's own.
bool Threads::Leave(size_t thread) {
  Seat& seat = seats_[thread];
  if (thread == 0 || seat.place == Place::kOutside) return false;
  const size_t current = current_;
  SwitchLocals(thread);
  ClearLocals();
  SwitchLocals(current);
  crew_->Start(thread, [&seat] {
    seat.blocking.reset();
    seat.scope.reset();
    seat.place = Place::kOutside;
  });
  return true;
}

bool Threads::Poll(size_t thread) {
  if (PlaceOf(thread) != Place::kRunning) return false;
  crew_->Start(thread, Memory::Safepoint);
  if (crew_->IsSuspended(thread)) world_.Note(Event::kParkedForAStop);
  return true;
}

bool Threads::Park(size_t fiber) {
  if (fibers_[fiber].parked) return false;
  MakeRunning(current_);
  WorkUnderStress(current_, [] { const Memory::FiberSwitch moment; });
  crew_->Start(current_, [&] { fibers_[fiber].parked.emplace(); });
  fibers_[fiber].parked_by = current_;
  SwapFrame(kThreads + fiber);
  ShowStack();
  return true;
}

bool Threads::Resume(size_t fiber) {
  if (!fibers_[fiber].parked) return false;
  if (fibers_[fiber].parked_by != current_) world_.Note(Event::kFiberChangedThread);
  MakeRunning(current_);
  ClearLocals();
  SwapFrame(kThreads + fiber);
  ShowStack();
  crew_->Start(current_, [&] { fibers_[fiber].parked.reset(); });
  return true;
}

void Threads::WorkUnderStress(size_t thread, void (*reach_safe_point)()) {
  if (!world_.IsStressed()) return;
  const size_t current = current_;
  SwitchLocals(thread);
  crew_->Start(thread, [&] {
    driver_ = thread;
    RunUnderStress(world_, reach_safe_point);
    LetAllGo();
    driver_ = 0;
  });
  SwitchLocals(current);
}

void Threads::RunOutside(size_t thread, const Operation& operation) {
  crew_->Start(thread, [&] { Perform(world_, operation); });
}

}  // namespace Models
