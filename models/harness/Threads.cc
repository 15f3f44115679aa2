// Threads: the scheduler, and the oracles on who may run when.

#include "models/harness/Threads.h"

#include <pthread.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "models/harness/Handlers.h"
#include "models/scheduler/Crew.h"

namespace Models {
namespace {

static_assert(kThreads == Crew::kSize);

Crew* shared_crew = nullptr;

// One crew serves run after run. None is ever ended, and all stay reachable, so that none leaks.
Crew& SharedCrew() {
  static auto* const kEveryCrew = new std::vector<Crew*>;
  // Threads do not survive a fork.
  [[maybe_unused]] static const int kRegistered =
      pthread_atfork(nullptr, nullptr, [] { shared_crew = nullptr; });
  if (shared_crew == nullptr) shared_crew = kEveryCrew->emplace_back(new Crew);
  return *shared_crew;
}

// A thread that waits inside the collector cannot be unwound, so the run cannot go on.
[[noreturn]] void Deadlock(const char* what) {
  std::fprintf(stderr, "deadlock: %s\n", what);
  std::abort();
}

}  // namespace

void Threads::Begin() {
  if (InUse()) return;
  crew_ = &SharedCrew();
  crew_->Gather();
  constexpr size_t kOtherLocals = (kThreads + kFibers) * kLocals;
  world_.other_locals.resize(kOtherLocals);
  world_.other_words.resize(kOtherLocals);
  world_.model.other_locals.resize(kOtherLocals);
  seats_[0].place = Place::kRunning;
  ShowStack();
  world_.inspector.SetStack(seats_[0].stack);
  ApplyStress(false);
}

void Threads::Dispatch(const Operation& operation) {
  if (IsAboutThreads(operation.code)) {
    Perform(world_, operation);
    return LetAllGo();
  }
  if (AddToErrand(operation)) return;
  MakeRunning(current_);
  LetAllGo();
  // It looks up old addresses, which may now lie in what another thread is filling.
  if (operation.code == Opcode::kWrite) HandInRegions();
  crew_->Start(current_, [this, &operation] {
    driver_ = current_;
    Perform(world_, operation);
    ShowStack();
    LetAllGo();
    driver_ = 0;
  });
}

void Threads::End() {
  if (!InUse() || world_.Failed()) return;
  errands_.clear();
  MakeCurrent(0);
  for (size_t thread = 1; thread < kThreads; ++thread) Leave(thread);
  for (Fiber& fiber : fibers_) fiber.parked.reset();
  world_.other_locals.clear();
  world_.other_words.clear();
  world_.model.other_locals.clear();
  world_.inspector.SetStack(world_.stack);
  ApplyStress(true);
  std::exchange(crew_, nullptr)->Disperse();
}

void Threads::Abandon() {
  if (!InUse()) return;
  crew_->Disperse();
  shared_crew = nullptr;
}

bool Threads::IsIdleMember(size_t thread) const {
  return thread != crew_->Current() && PlaceOf(thread) == Place::kRunning &&
         !crew_->IsSuspended(thread);
}

bool Threads::LetGo(size_t thread) {
  if (crew_->IsSuspended(thread) && seats_[thread].notices_seen != notices_) {
    crew_->Continue(thread);
  }
  return !crew_->IsSuspended(thread);
}

void Threads::LetAllGo() {
  for (size_t thread = 0; thread < kThreads; ++thread) {
    if (!LetGo(thread)) Deadlock("a thread is still waiting, though nobody is collecting");
  }
}

void Threads::Notify() { ++notices_; }

void Threads::Yield() {
  if (!errands_.empty()) OfferChance(false);
}

// The driver waits only for a stop, so the others now come to their safe points, unless late.
bool Threads::Wait(bool may_time_out) {
  if (!InUse()) Deadlock("the only thread is waiting for another");
  if (crew_->Current() != driver_) {
    seats_[crew_->Current()].notices_seen = notices_;
    crew_->Suspend();
    return true;
  }
  const uint64_t notices_before = notices_;
  bool anyone_late = false;
  for (size_t thread = 0; thread < kThreads; ++thread) {
    Seat& seat = seats_[thread];
    if (thread != driver_ && seat.place == Place::kRunning && seat.stops_to_miss != 0 &&
        may_time_out && world_.in_safe_point) {
      --seat.stops_to_miss;
      anyone_late = true;
    } else if (LetGo(thread) && IsIdleMember(thread)) {
      Poll(thread);
    }
  }
  timed_out_ |= anyone_late;
  if (!anyone_late && notices_ == notices_before) {
    Deadlock("a stop is still waiting, though every thread has had a safe point");
  }
  return !anyone_late;
}

void Threads::ApplyStress(bool on) {
  if (!InUse() || !world_.IsStressed()) return;
  Memory::Options options = world_.options;
  if (!on) options.stress = {};
  world_.collector.Configure(options);
  // A thread that is running learns of the change only at a stop, or by making it too.
  for (size_t thread = 0; !on && thread < kThreads; ++thread) {
    if (IsIdleMember(thread)) crew_->Start(thread, [&] { world_.collector.Configure(options); });
  }
}

void Threads::BeforeSafePoint() {
  timed_out_ = interleaved_ = false;
  if (InUse()) ShowStack();
}

void Threads::SettleCounts() {
  for (size_t thread = 0; InUse() && thread < kThreads; ++thread) {
    if (!IsIdleMember(thread)) continue;
    crew_->Start(thread, [this] { std::ignore = world_.collector.GetStats(); });
  }
}

// A thread that is still inside its safe point has handed them in already.
void Threads::HandInRegions() {
  for (size_t thread = 0; InUse() && thread < kThreads; ++thread) {
    if (IsIdleMember(thread)) crew_->Start(thread, [] { const Memory::BlockingScope moment; });
  }
}

void Threads::CheckStats(const Memory::Stats& before, const Memory::Stats& after) {
  if (InUse()) LetAllGo();
  const auto outside = std::ranges::count(seats_, Place::kOutside, &Seat::place);
  const size_t joined = InUse() ? kThreads - static_cast<size_t>(outside) : 1;
  if (after.threads != joined) {
    world_.Fail(Oracle::kAccounting, "threads is {}, but {} have joined", after.threads, joined);
  } else if (after.missed_steps != before.missed_steps && !timed_out_) {
    world_.Fail(Oracle::kAccounting, "missed_steps rose, though no thread was late");
  }
}

void Threads::CheckNobodyRuns() {
  // A thread with an errand tries to come in now, and must be kept waiting.
  if (!errands_.empty() && errands_.front().chances_to_skip == 0) {
    const size_t thread = errands_.front().thread;
    if (LetGo(thread) && MakeRunning(thread)) world_.Note(Event::kCameIntoAStop);
  }
  for (size_t thread = 0; InUse() && thread < kThreads; ++thread) {
    if (PlaceOf(thread) == Place::kBlocked) world_.Note(Event::kMovedPastBlockedThread);
    if (LetGo(thread) && IsIdleMember(thread)) {
      world_.Fail(Oracle::kStructure, "an object moves while another thread is running");
    }
  }
}

// The stopped thread might hold a lock that the destructor needs.
void Threads::CheckNobodyIsStopped() {
  for (size_t thread = 0; InUse() && world_.in_safe_point && thread < kThreads; ++thread) {
    if (!LetGo(thread)) {
      world_.Fail(Oracle::kLifetime, "a destructor runs while another thread is stopped");
    }
  }
}

}  // namespace Models
