#include "collector/control/Turn.h"

#include "collector/checks/Verifier.h"
#include "memory/Listener.h"

namespace Memory::Internal {
namespace {

constexpr std::string_view kPhaseNames[] = {"idle",    "roots", "mark", "weak",
                                            "destroy", "sweep", "move", "release"};

class Zone {
 public:
  Zone(Listener* listener, std::string_view name) : listener_(listener), name_(name) {
    if (listener_ != nullptr) listener_->BeginZone(name_);
  }
  ~Zone() {
    if (listener_ != nullptr) listener_->EndZone(name_);
  }
  Zone(const Zone&) = delete;
  Zone& operator=(const Zone&) = delete;

 private:
  Listener* listener_;
  std::string_view name_;
};

constinit thread_local Turn* innermost_turn = nullptr;

}  // namespace

Turn::Turn(Mutator& self, Cycle& cycle, Schedule& schedule, Clock::time_point turn_deadline,
           Clock::time_point stop_deadline)
    : self_(self),
      heap_(self.GetHeap()),
      cycle_(cycle),
      schedule_(schedule),
      stop_deadline_(stop_deadline) {
  MEMORY_ASSERT(!self.IsBlocked() && Of(self) == nullptr, "this thread cannot take a turn");
  held_ = heap_.handshake.TakeTurn(Handshake::kNoWait);
  if (!held_ && turn_deadline != Handshake::kNoWait) {
    WithRegistersOnStack([&](Address lowest) {
      const bool blocked = Mutator::BlockAll(lowest);
      held_ = heap_.handshake.TakeTurn(turn_deadline);
      if (blocked) Mutator::UnblockAll();
    });
  }
  if (held_) outer_ = std::exchange(innermost_turn, this);
}

Turn::~Turn() {
  if (!held_) return;
  ResumeWorld();
  innermost_turn = outer_;
  heap_.handshake.EndTurn();
}

Turn* Turn::Of(const Mutator& member) {
  Turn* turn = innermost_turn;
  while (turn != nullptr && &turn->self_ != &member) turn = turn->outer_;
  return turn;
}

bool Turn::StopWorld() {
  MEMORY_ASSERT(held_, "only the thread that has the turn may stop the world");
  heap_.lock.AssertNotHeld();
  if (stopped_ || missed_) return stopped_;
  {
    const Zone zone(heap_.handshake.Count() > 1 ? listener_ : nullptr, "stop");
    stopped_ = heap_.handshake.Stop(stop_deadline_);
  }
  if (stopped_) {
    heap_.lock.NoteWorldStopped(true);
    cycle_.NoteStop();
  } else {
    missed_ = true;
    schedule_.NoteMissedStep();
  }
  return stopped_;
}

void Turn::ResumeWorld() {
  if (!std::exchange(stopped_, false)) return;
  heap_.lock.NoteWorldStopped(false);
  heap_.handshake.Resume();
}

std::uint64_t Turn::Pause(std::string_view name, Clock::time_point start, Address lowest,
                          Callback<> work) {
  stress_ = schedule_.GetStress();
  listener_ = schedule_.GetOptions().listener;
  units_ = 0;
  {
    const Detail::PutOffScope no_safe_points(Detail::thread_state, {});
    const Zone zone(listener_, name);
    heap_.stacks.SetOwn(self_.injected, lowest);
    work();
    ResumeWorld();
  }
  listener_ = nullptr;
  schedule_.NotePause(Clock::now() - start, units_);
  if (stress_.verify && StopWorld()) {
    const VerifyResult result = Verify(true);
    if (!result) Fatal({"the heap is broken: ", result.message});
  }
  return units_;
}

VerifyResult Turn::Verify(bool objects_are_whole) {
  return VerifyHeap(heap_, objects_are_whole, [&](Callback<const Accessor&> visit) {
    cycle_.GetMarker().ForEachGrey(visit);
  });
}

bool Turn::Begin(CyclePlan plan) {
  if (!StopWorld()) return false;
  if (stress_.move_all && plan.policy != MovePolicy::kNone) plan.policy = MovePolicy::kAll;
  const Zone zone(listener_, plan.young ? "start young" : "start");
  schedule_.CycleBegan(plan);
  cycle_.Begin(plan);
  if (runs_destructors_) cycle_.AllowDestructors();
  AfterWork();
  return true;
}

bool Turn::Advance(Budget& budget) {
  const Phase phase = cycle_.GetPhase();
  MEMORY_ASSERT(phase != Phase::kIdle, "no cycle is under way");
  if (runs_destructors_) {
    cycle_.AllowDestructors();
  } else if (cycle_.MayRunDestructors()) {
    return false;
  }
  if (cycle_.NeedsStoppedWorld()) {
    if (!StopWorld()) return false;
  } else {
    ResumeWorld();
  }
  const Zone zone(listener_, kPhaseNames[static_cast<std::size_t>(phase)]);
  const std::uint64_t before = budget.UnitsSpent();
  if (phase == Phase::kDestroy) {
    self_.SetDestructorFrames(reinterpret_cast<Address>(__builtin_frame_address(0)));
  }
  cycle_.Advance(budget);
  if (phase == Phase::kDestroy) self_.SetDestructorFrames(0);
  units_ += budget.UnitsSpent() - before;
  if (phase == Phase::kMove) schedule_.NoteMoves(cycle_.GetMover().MovedObjects());
  AfterWork();
  // Their destructors may take a lock that a stopped thread holds.
  if (cycle_.GetMover().HasShells()) {
    ResumeWorld();
    cycle_.GetMover().DestroyShells();
  }
  return true;
}

void Turn::Finish() {
  Budget budget = Budget::Unlimited();
  while (cycle_.GetPhase() != Phase::kIdle && Advance(budget)) {
  }
}

void Turn::AfterWork() {
  {
    const HeapGuard guard(heap_.lock);
    cycle_.UpdateView();
  }
  if (cycle_.GetPhase() == Phase::kIdle) schedule_.CycleEnded(cycle_.Report());
  Mutator::Publish();
}

}  // namespace Memory::Internal
