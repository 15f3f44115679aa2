// Collector: Collect and Step.

#include <algorithm>

#include "collector/Collector.h"
#include "collector/Turn.h"

namespace Memory::Internal {
namespace {

using Seconds = std::chrono::duration<double>;

// However long its budget, a step waits no longer than this for other threads. Once collection
// is falling behind, it waits until each of them has either arrived or been named.
constexpr Seconds kLongestWait = std::chrono::milliseconds(100);
constexpr Seconds kLongestWaitWhenBehind = Handshake::kOverdueAfter * 6 / 5;
// The clock is read between pieces of work, so a step stops about one piece early.
constexpr Seconds kOnePiece = std::chrono::microseconds(20);

Seconds Allowed(std::optional<std::chrono::nanoseconds> time, double stretch) {
  if (!time.has_value()) return Seconds::max();
  const Seconds asked = std::max<Seconds>(*time, {});
  const Seconds allowed = stretch > 1 ? stretch * std::max(asked, kOnePiece) : asked;
  return allowed - std::min(kOnePiece, allowed / 2);
}

Clock::time_point After(Clock::time_point start, Seconds time) {
  return start + std::chrono::duration_cast<Clock::duration>(time);
}

}  // namespace

// Null inside a managed constructor or destructor.
Mutator* Collector::EnterSafePoint(Address lowest) {
  Mutator& self = Self();
  if (&self.GetCollector() != this) Fatal({"only this thread's innermost heap can be collected."});
  if (Detail::thread_state.safe_points_off != 0) return nullptr;
  Mutator::AnswerStopRequest(lowest);
  return &self;
}

void Collector::Collect(CollectOptions options) {
  Collect(options.scan_stack, options.move_all ? MovePolicy::kAll : MovePolicy::kThorough);
}

void Collector::Collect(bool scan_stack, MovePolicy policy) {
  const std::uint64_t both = 2 * static_cast<std::uint64_t>(policy) + (scan_stack ? 1 : 0);
  CallWithRegistersOnStack(this, both, [](void* self, std::uint64_t both, Address lowest) {
    static_cast<Collector*>(self)->CollectFrom(lowest, both % 2 != 0,
                                               static_cast<MovePolicy>(both / 2));
  });
}

void Collector::CollectFrom(Address lowest, bool scan_stack, MovePolicy policy) {
  Mutator* self = EnterSafePoint(lowest);
  if (self == nullptr) return RequestCycle();
  const Clock::time_point start = Clock::now();
  Turn turn(*self);
  turn.Pause("Collect", start, scan_stack ? lowest : 0, [&] {
    // A cycle under way keeps what was reachable when it began, so it cannot serve.
    cycle_.CancelMoves();
    turn.Finish();
    turn.Begin({.policy = policy, .force_update = true});
    turn.Finish();
  });
}

std::optional<CyclePlan> Collector::DueCycle() const {
  if (stress_.always_collect) return CyclePlan{.policy = MovePolicy::kThorough};
  return pacer_.DueCycle();
}

void Collector::Step(std::chrono::nanoseconds budget) {
  CallWithRegistersOnStack(
      this, budget.count(), [](void* self, std::uint64_t ticks, Address lowest) {
        static_cast<Collector*>(self)->StepFrom(lowest, std::chrono::nanoseconds(ticks));
      });
}

void Collector::Step() {
  CallWithRegistersOnStack(this, 0, [](void* self, std::uint64_t /*unused*/, Address lowest) {
    static_cast<Collector*>(self)->StepFrom(lowest, std::nullopt);
  });
}

void Collector::StepFrom(Address lowest, std::optional<std::chrono::nanoseconds> time) {
  // The wait for another thread's step comes out of this one's budget.
  if (Detail::thread_state.stop_requested.load(std::memory_order_relaxed) &&
      time > std::chrono::nanoseconds::zero()) {
    const Clock::time_point arrived = Clock::now();
    EnterSafePoint(lowest);
    *time -= Clock::now() - arrived;
    if (*time < kOnePiece) return;
  }
  Mutator* self = EnterSafePoint(lowest);
  if (self == nullptr || (calm_.load(std::memory_order_relaxed) && self->MaySkipStep())) return;
  StepFully(*self, lowest, time);
}

void Collector::StepFully(Mutator& self, Address lowest,
                          std::optional<std::chrono::nanoseconds> time) {
  std::unique_lock lock(heap_.pools.Lock());
  pacer_.Observe(handshake_.Count());
  self.NoteFullStep();
  if (!in_cycle_) pacer_.NoteIdleStep();
  const bool wants_sample = pacer_.WantsSample();
  const bool due = in_cycle_ || DueCycle().has_value();
  const bool calm = !due && options_.heap_limit == Options().heap_limit;
  if (calm != calm_.load(std::memory_order_relaxed)) calm_.store(calm, std::memory_order_relaxed);
  if (!due && !wants_sample) return;
  const double lag = pacer_.Stretch();
  lock.unlock();

  // While the heap is outgrowing its collection, a thread waits for the one that is collecting.
  const Clock::time_point start = Clock::now();
  const Clock::time_point patience =
      After(start, std::min(Allowed(time, lag), lag > 1 ? kLongestWaitWhenBehind : kLongestWait));
  Turn turn(self, lag > 1 ? patience : Handshake::kNoWait, patience);
  if (!turn.IsHeld()) return;
  if (wants_sample && turn.StopWorld()) pacer_.Sample();

  lock.lock();
  const std::optional<CyclePlan> plan = in_cycle_ ? std::nullopt : DueCycle();
  if (!in_cycle_ && !plan.has_value()) return lock.unlock();
  const double stretch = in_cycle_ ? pacer_.Stretch() : pacer_.StretchAtStart();
  const bool smallest = stress_.smallest_steps && time.has_value();
  // With MEMORY_STRESS=all, steps of one unit would never finish a game's cycle, and so test
  // nothing.
  const bool varies = environment_stress_.smallest_steps && environment_stress_.always_collect;
  const auto units = static_cast<std::uint64_t>(stretch) << (varies ? stats_.steps / 4 % 12 : 0);
  ++stats_.steps;
  if (stretch > 1 && time.has_value()) ++stats_.lengthened_steps;
  lock.unlock();

  const Seconds allowed = Allowed(time, stretch);
  Budget budget = smallest                          ? Budget::Units(units)
                  : allowed > std::chrono::hours(1) ? Budget::Unlimited()
                                                    : Budget::Until(After(start, allowed));
  turn.Pause("Step", start, lowest, [&] {
    if (plan.has_value() && !turn.Begin(*plan)) return;
    while (cycle_.GetPhase() != Phase::kIdle && !budget.IsSpent() && turn.Advance(budget)) {
    }
  });
}

void Collector::StartCycle(const CyclePlan& plan) {
  WithRegistersOnStack([&](Address lowest) {
    Mutator* self = EnterSafePoint(lowest);
    if (self == nullptr) return;
    Turn turn(*self);
    if (cycle_.GetPhase() != Phase::kIdle) return;
    turn.Pause("Step", Clock::now(), lowest, [&] { turn.Begin(plan); });
  });
}

void Collector::StepWork(std::uint64_t units) {
  WithRegistersOnStack([&](Address lowest) {
    Mutator* self = EnterSafePoint(lowest);
    if (self == nullptr) return;
    Turn turn(*self);
    const Phase phase = cycle_.GetPhase();
    if (phase == Phase::kIdle) return;
    {
      const std::lock_guard lock(heap_.pools.Lock());
      ++stats_.steps;
    }
    Budget budget = Budget::Units(units);
    turn.Pause("Step", Clock::now(), lowest, [&] {
      while (turn.Advance(budget) && cycle_.GetPhase() == phase && !budget.IsSpent()) {
      }
    });
  });
}

}  // namespace Memory::Internal
