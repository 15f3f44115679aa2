#include "collector/Turn.h"

#include <algorithm>

#include "collector/checks/Verifier.h"
#include "memory/Listener.h"
#include "memory/Threads.h"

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

}  // namespace

Turn::Turn(Mutator& self, Clock::time_point turn_deadline, Clock::time_point stop_deadline)
    : self_(self),
      collector_(self.GetCollector()),
      cycle_(collector_.cycle_),
      lock_(self.Pools().Lock()),
      stop_deadline_(stop_deadline) {
  held_ = collector_.handshake_.TakeTurn(Handshake::kNoWait);
  if (!held_ && turn_deadline != Handshake::kNoWait) {
    const BlockingScope while_another_collects;
    held_ = collector_.handshake_.TakeTurn(turn_deadline);
  }
  if (!held_) return;
  collector_.turn_holder_.store(&self, std::memory_order_relaxed);
  collector_.turn_ = this;
}

Turn::~Turn() {
  if (!held_) return;
  ResumeWorld();
  collector_.turn_holder_.store(nullptr, std::memory_order_relaxed);
  collector_.handshake_.EndTurn();
}

bool Turn::StopWorld() {
  if (!stopped_) {
    if (missed_) return false;
    const Zone zone(collector_.handshake_.Count() > 1 ? listener_ : nullptr, "stop");
    stopped_ = collector_.handshake_.Stop(stop_deadline_);
  }
  if (stopped_) {
    self_.HandInOpened();
  } else {
    missed_ = true;
    const std::lock_guard lock(lock_);
    ++collector_.stats_.missed_steps;
  }
  return stopped_;
}

void Turn::ResumeWorld() {
  if (std::exchange(stopped_, false)) collector_.handshake_.Resume();
}

void Turn::Pause(std::string_view name, Clock::time_point start, Address lowest, Callback<> work) {
  {
    const std::lock_guard lock(lock_);
    stress_ = collector_.stress_;
    listener_ = collector_.options_.listener;
  }
  const std::uint64_t work_before = collector_.work_done_;
  {
    const Detail::NoSafePoints no_safe_points;
    const Zone zone(listener_, name);
    cycle_.GetStack().SetOwn(self_.injected, lowest);
    work();
    ResumeWorld();
  }
  listener_ = nullptr;
  {
    const std::chrono::nanoseconds pause = Clock::now() - start;
    const std::lock_guard lock(lock_);
    Stats& stats = collector_.stats_;
    stats.last_pause = pause;
    stats.max_pause = std::max(stats.max_pause, pause);
    stats.total_pause += pause;
    collector_.pacer_.NoteWork(pause, collector_.work_done_ - work_before);
  }
  if (!stress_.verify || !StopWorld()) return;
  if (const VerifyResult result = VerifyHeap(collector_.heap_, cycle_.GetPhase(), true); !result) {
    Fatal({"the heap is broken: ", result.message});
  }
}

bool Turn::Begin(CyclePlan plan) {
  if (!StopWorld()) return false;
  if (stress_.move_all && plan.policy != MovePolicy::kNone) plan.policy = MovePolicy::kAll;
  if (!collector_.heap_.open_log.IsComplete()) plan.young = false;
  const Zone zone(listener_, plan.young ? "start young" : "start");
  collector_.pacer_.CycleBegan(plan);
  collector_.in_cycle_ = true;
  collector_.calm_.store(false, std::memory_order_relaxed);
  cycle_.Begin(plan);
  AfterWork();
  return true;
}

bool Turn::Advance(Budget& budget) {
  if (cycle_.NeedsStoppedWorld()) {
    if (!StopWorld()) return false;
  } else {
    ResumeWorld();
  }
  const Zone zone(listener_, kPhaseNames[static_cast<std::size_t>(cycle_.GetPhase())]);
  const std::uint64_t before = budget.UnitsSpent();
  cycle_.Advance(budget);
  collector_.work_done_.store(collector_.work_done_ + budget.UnitsSpent() - before,
                              std::memory_order_relaxed);
  AfterWork();
  // Their destructors may take a lock that a stopped thread holds.
  if (cycle_.GetEvacuator().HasShells()) {
    ResumeWorld();
    cycle_.GetEvacuator().DestroyShells();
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
    const std::lock_guard lock(lock_);
    collector_.UpdateView();
    collector_.stats_.moved_objects = cycle_.GetEvacuator().MovedObjects();
    if (cycle_.GetPhase() == Phase::kIdle) {
      collector_.in_cycle_ = false;
      ++collector_.stats_.collections;
      collector_.stats_.young_collections += self_.Pools().IsYoung() ? 1 : 0;
      collector_.pacer_.CycleEnded(cycle_.Report());
    }
  }
  Mutator::Publish();
}

}  // namespace Memory::Internal
