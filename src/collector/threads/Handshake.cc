#include "collector/threads/Handshake.h"

#include "heap/Assert.h"

namespace Memory::Internal {
namespace {

// A stop that must succeed lets everyone go now and then, since the thread that it waits for may
// itself be waiting for a lock that a stopped thread holds.
constexpr std::chrono::milliseconds kFirstAttempt{20};
// No step waits for an overdue thread, so when it does arrive it waits for one: some three frames.
constexpr std::chrono::milliseconds kLinger{50};

}  // namespace

Handshake::Lock Handshake::Enter() {
  if (scheduler_ != nullptr) scheduler_->Yield();
  return Lock(lock_);
}

void Handshake::Changed() {
  if (scheduler_ != nullptr) return scheduler_->Notify();
  if (Count() <= 1) return;
  ++changes_;
  if (sleepers_ == 0) return;
  const std::lock_guard lock(sleep_mutex_);
  woken_.notify_all();
}

// Most waits are shorter than the OS takes to wake a thread, so they begin by spinning.
bool Handshake::AwaitChange(std::uint64_t seen, Clock::time_point deadline) {
  if (scheduler_ != nullptr) return scheduler_->Wait(deadline != kForever);
  const auto has_changed = [&] { return changes_ != seen; };
  for (unsigned tries = 0; tries < kTriesBeforeSleeping; ++tries) {
    if (has_changed()) return true;
    if (Clock::now() >= deadline) return false;
    BackOff(tries);
  }
  std::unique_lock lock(sleep_mutex_);
  ++sleepers_;
  const bool changed = woken_.wait_until(lock, deadline, has_changed);
  --sleepers_;
  return changed;
}

template <class Ready>
bool Handshake::Await(Lock& lock, Clock::time_point deadline, const Ready& ready) {
  for (bool in_time = deadline != kNoWait; !ready();) {
    if (!in_time) return false;
    const std::uint64_t seen = changes_;
    lock.unlock();
    in_time = AwaitChange(seen, deadline) && (scheduler_ != nullptr || Clock::now() < deadline);
    lock.lock();
  }
  return true;
}

void Handshake::Run(Lock& lock, Member& member) {
  if (stopping_) {
    member.state = State::kParked;
    Await(lock, kForever, [&] { return member.state == State::kRunning; });
  } else {
    member.state = State::kRunning;
    ++running_;
  }
}

void Handshake::Join(Member& member) {
  Lock lock = Enter();
  members_.PushFront(member);
  count_.store(Count() + 1, std::memory_order_release);
  Run(lock, member);
}

void Handshake::Leave(Member& member) {
  const Lock lock = Enter();
  MEMORY_ASSERT(member.state == State::kRunning, "a thread left while it was not running");
  members_.Remove(member);
  --running_;
  Changed();
  count_.store(Count() - 1, std::memory_order_release);
}

bool Handshake::HasOneMember() {
  const Lock lock(lock_);
  return Count() == 1;
}

void Handshake::Block(Member& member) {
  const Lock lock = Enter();
  MEMORY_ASSERT(member.state == State::kRunning, "a thread blocked while it was not running");
  member.state = State::kBlocked;
  member.late_since.reset();
  member.stops_seen = stops_;
  --running_;
  if (stopping_) Changed();
}

void Handshake::Unblock(Member& member) {
  Lock lock = Enter();
  if (std::exchange(member.overdue, false) && Count() > 1) {
    Await(lock, Clock::now() + kLinger, [&] { return stops_ != member.stops_seen; });
  }
  Run(lock, member);
}

bool Handshake::TakeTurn(Clock::time_point deadline) {
  Lock lock = Enter();
  return Await(lock, deadline, [&] { return !turn_taken_; }) && (turn_taken_ = true);
}

void Handshake::EndTurn() {
  const Lock lock = Enter();
  MEMORY_ASSERT(turn_taken_ && !stopping_, "a turn ended that was not held, or in a stop");
  turn_taken_ = false;
  Changed();
}

template <class Visit>
void Handshake::ForEachOtherRunning(const Visit& visit) {
  for (Member* member = members_.First(); member != nullptr; member = Members::Next(*member)) {
    const bool is_caller = &member->stop_requested == &Detail::thread_state.stop_requested;
    if (member->state == State::kRunning && !is_caller) visit(*member);
  }
}

// Gives those that have just become overdue for the first time.
std::string Handshake::NoteLatecomers(Clock::time_point since) {
  std::string names;
  ForEachOtherRunning([&](Member& member) {
    if (!member.late_since.has_value()) member.late_since = since;
    member.overdue = Clock::now() - *member.late_since >= kOverdueAfter;
    if (!member.overdue || std::exchange(member.named, true)) return;
    names.append(names.empty() ? "" : ", ").append(member.name.Describe());
  });
  return names;
}

bool Handshake::TryToStop(Clock::time_point deadline, bool skip_if_overdue) {
  Lock lock = Enter();
  MEMORY_ASSERT(turn_taken_ && !stopping_, "a stop needs the turn, and a running world");
  bool any_overdue = false;
  ForEachOtherRunning([&](const Member& member) { any_overdue |= member.overdue; });
  if (any_overdue && skip_if_overdue) return false;

  stopping_ = true;
  const Clock::time_point start = running_ > 1 ? Clock::now() : Clock::time_point();
  ForEachOtherRunning([](Member& member) { member.stop_requested = true; });
  if (Await(lock, deadline, [&] { return running_ == 1; })) {
    ++stops_;
    return true;
  }

  const std::string names = scheduler_ == nullptr ? NoteLatecomers(start) : "";
  ReleaseParked();
  lock.unlock();
  if (!names.empty()) {
    Warn({"collection is waiting for ", names,
          ", which has not reached a safe point for half a second. Call Memory::Safepoint() in its "
          "long loops, and put a Memory::BlockingScope around its waits."});
  }
  return false;
}

bool Handshake::Stop(Clock::time_point deadline) {
  if (deadline != kForever) return TryToStop(deadline, true);
  // Each attempt is longer, for threads that are all on their way but far apart.
  for (Clock::duration attempt = kFirstAttempt;
       !TryToStop(Count() > 1 ? Clock::now() + attempt : kNoWait, false);
       attempt = std::min<Clock::duration>(2 * attempt, kOverdueAfter)) {
  }
  return true;
}

void Handshake::ReleaseParked() {
  stopping_ = false;
  for (Member* member = members_.First(); member != nullptr; member = Members::Next(*member)) {
    if (member->state != State::kParked) continue;
    member->state = State::kRunning;
    ++running_;
  }
  Changed();
}

void Handshake::Resume() {
  {
    const Lock lock = Enter();
    ReleaseParked();
  }
  if (scheduler_ != nullptr) scheduler_->Yield();
}

}  // namespace Memory::Internal
