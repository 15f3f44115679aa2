#include "collector/control/Collector.h"

#include <algorithm>

#include "collector/checks/Survey.h"
#include "collector/control/DefaultHeap.h"
#include "collector/control/Turn.h"
#include "collector/pacing/Stress.h"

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

Collector::Collector(const Options& options, const Tuning* tuning)
    : heap_(tuning, *this),
      cycle_(heap_),
      schedule_(heap_, options, tuning != nullptr ? Stress{} : StressFromEnvironment()) {
  const HeapGuard guard(heap_.lock);
  cycle_.UpdateView();
}

void Collector::Configure(const Options& options) {
  const Visit visit(heap_);
  schedule_.Configure(options);
  Mutator::Publish();
}

void Collector::ReportExternalBytes(std::ptrdiff_t change) {
  const Visit visit(heap_);
  schedule_.ReportExternalBytes(change);
}

Stats Collector::GetStats() {
  const bool is_member = Mutator::Of(&heap_.pools) != nullptr;
  const Visit visit(heap_);
  Stats stats = schedule_.GetStats();
  stats.threads = heap_.handshake.Count() - (is_member ? 0 : 1);
  return stats;
}

// Null inside a managed constructor or destructor.
Mutator* Collector::EnterSafePoint(Address lowest) {
  Mutator& self = Self();
  if (&self.GetHeap() != &heap_) Fatal({"only this thread's innermost heap can be collected."});
  if (Mutator::PutsOffSafePoints()) return nullptr;
  Mutator::RequireSafePointsAllowed();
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
  if (self == nullptr) return schedule_.RequestCycle();
  const Clock::time_point start = Clock::now();
  Turn turn(*self, cycle_, schedule_);
  work_done_ += turn.Pause("Collect", start, scan_stack ? lowest : 0, [&] {
    // A cycle under way keeps what it has marked, so it cannot serve.
    cycle_.CancelMoves();
    turn.Finish();
    // A further cycle frees the dependents that the last one had to keep; see DyingPointers.h.
    // Destructors may make more without end.
    constexpr int kMostCycles = 8;
    DyingPointers& dying = cycle_.GetDestroyer().Pointers();
    dying.TakeKeptAny();
    for (int cycles = 0; cycles == 0 || (cycles < kMostCycles && dying.TakeKeptAny()); ++cycles) {
      turn.Begin({.policy = cycles == 0 ? policy : MovePolicy::kNone, .force_update = true});
      turn.Finish();
    }
  });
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

void Collector::StepFrom(Address lowest, Time time) {
  // The wait for another thread's step comes out of this one's budget.
  if (Detail::thread_state.stop_requested.load(std::memory_order_relaxed) &&
      time > std::chrono::nanoseconds::zero()) {
    const Clock::time_point arrived = Clock::now();
    EnterSafePoint(lowest);
    *time -= Clock::now() - arrived;
    if (*time < kOnePiece) return;
  }
  Mutator* self = EnterSafePoint(lowest);
  if (self == nullptr || (schedule_.IsCalm() && self->MaySkipStep())) return;
  StepFully(*self, lowest, time, true);
}

// It starts a cycle only under `always_collect`, since a cycle of its own destroys nothing, and so
// cannot stand for one that the pacer asks for.
void Collector::StressSafePoint(Address lowest) {
  const Mutator* member = Mutator::Innermost();
  if (member == nullptr || member->IsBlocked() || !member->IsStressed()) return;
  Collector& collector = Of(*member);
  Mutator* self = collector.EnterSafePoint(lowest);
  const Stress stress = collector.schedule_.GetStress();
  const bool in_cycle = collector.cycle_.GetPhase() != Phase::kIdle;
  if (self == nullptr || !(stress.always_collect || (in_cycle && IsAnyOn(stress)))) return;
  collector.StepFully(*self, lowest,
                      stress.smallest_steps ? Time(std::chrono::milliseconds(1)) : Time(), false);
}

void Collector::StepFully(Mutator& self, Address lowest, Time time, bool runs_destructors) {
  self.NoteFullStep();
  const std::optional<Schedule::Need> need = schedule_.Poll(heap_.handshake.Count());
  if (!need.has_value()) return;

  // While the heap is outgrowing its collection, a thread waits for the one that is collecting,
  // unless it may hold a lock that a destructor takes.
  const bool behind = need->lag > 1;
  const Clock::time_point start = Clock::now();
  const Clock::time_point patience = After(
      start, std::min(Allowed(time, need->lag), behind ? kLongestWaitWhenBehind : kLongestWait));
  Turn turn(self, cycle_, schedule_, behind && runs_destructors ? patience : Handshake::kNoWait,
            patience);
  if (!turn.IsHeld()) return;
  if (!runs_destructors) turn.ForbidDestructors();
  if (need->wants_sample && turn.StopWorld()) schedule_.Sample();

  const std::optional<Schedule::StepPlan> plan = schedule_.PlanStep(time.has_value());
  if (!plan.has_value()) return;
  const Seconds allowed = Allowed(time, plan->stretch);
  Budget budget = plan->units.has_value()           ? Budget::Units(*plan->units)
                  : allowed > std::chrono::hours(1) ? Budget::Unlimited()
                                                    : Budget::Until(After(start, allowed));
  work_done_ += turn.Pause("Step", start, lowest, [&] {
    if (plan->new_cycle.has_value() && !turn.Begin(*plan->new_cycle)) return;
    while (cycle_.GetPhase() != Phase::kIdle && !budget.IsSpent() && turn.Advance(budget)) {
    }
  });
}

void Collector::StartCycle(const CyclePlan& plan) {
  WithRegistersOnStack([&](Address lowest) {
    Mutator* self = EnterSafePoint(lowest);
    if (self == nullptr) return;
    Turn turn(*self, cycle_, schedule_);
    if (cycle_.GetPhase() != Phase::kIdle) return;
    turn.Pause("Step", Clock::now(), lowest, [&] { turn.Begin(plan); });
  });
}

void Collector::StepWork(std::uint64_t units) {
  WithRegistersOnStack([&](Address lowest) {
    Mutator* self = EnterSafePoint(lowest);
    if (self == nullptr) return;
    Turn turn(*self, cycle_, schedule_);
    const Phase phase = cycle_.GetPhase();
    if (phase == Phase::kIdle) return;
    schedule_.NoteStep();
    Budget budget = Budget::Units(units);
    work_done_ += turn.Pause("Step", Clock::now(), lowest, [&] {
      while (turn.Advance(budget) && cycle_.GetPhase() == phase && !budget.IsSpent()) {
      }
    });
  });
}

// Destructors may allocate and make roots, so it can take more than one cycle.
void Collector::End() {
  Mutator* self = Mutator::Innermost();
  if (self == nullptr || &self->GetHeap() != &heap_ || self->IsBlocked()) {
    Fatal({"a ScopedHeap must end on its own thread, after those inside it."});
  }
  if (const auto lock = Visit::ExcludeStrangers(); !heap_.handshake.HasOneMember()) {
    Fatal({"a ScopedHeap ended while another thread was joined."});
  }
  Mutator::AbandonCallsAbove(0);
  Turn turn(*self, cycle_, schedule_);
  turn.Pause("Collect", Clock::now(), 0, [&] {
    cycle_.CancelMoves();
    turn.Finish();
    while (turn.StopWorld() && heap_.pools.FirstPool() != nullptr) {
      heap_.stacks.ForgetFibers();
      for (const CellTable* table : {&heap_.roots, &heap_.pins}) {
        table->ForEachTarget([&](Cell& cell) {
          cell.Set(Detail::kDeadBit | heap_.SerialOf(heap_.TargetOf(cell.Bits())));
        });
      }
      turn.Begin({});
      turn.Finish();
    }
    heap_.stacks.ForgetFibers();
  });
}

void Collector::Inspect(Callback<Turn&, bool> body) {
  const Visit visit(heap_);
  Mutator& self = visit.Self();
  const bool put_off = Mutator::PutsOffSafePoints();
  Turn* turn = Turn::Of(self);
  if (heap_.handshake.Count() > 1 && (turn == nullptr || !turn->IsWorldStopped())) {
    if (put_off) {
      Fatal(
          {"a heap that has several threads cannot be walked inside a managed constructor or "
           "destructor."});
    }
    Mutator::RequireSafePointsAllowed();
  }
  std::optional<Turn> own_turn;
  if (turn == nullptr) turn = &own_turn.emplace(self, cycle_, schedule_);
  const bool was_stopped = turn->IsWorldStopped();
  while (!turn->StopWorld()) turn->WaitWithoutEnd();
  // Inside a constructor, destructor or move, some object's members cannot be read.
  body(*turn, &self == Mutator::Innermost() && !put_off);
  if (!was_stopped) turn->ResumeWorld();
}

std::vector<TypeStats> Collector::GetTypeStats() {
  std::vector<TypeStats> types;
  Inspect([&](Turn& /*turn*/, bool objects_are_whole) {
    types = SurveyTypes(heap_, objects_are_whole);
  });
  return types;
}

VerifyResult Collector::Verify() {
  VerifyResult result;
  Inspect([&](Turn& turn, bool objects_are_whole) { result = turn.Verify(objects_are_whole); });
  return result;
}

}  // namespace Memory::Internal
