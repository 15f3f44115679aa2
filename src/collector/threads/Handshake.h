#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "collector/state/Budget.h"
#include "heap/Lists.h"
#include "heap/SpinLock.h"
#include "memory/ThisThread.h"
#include "memory/Tuning.h"

namespace Memory::Internal {

// How the threads of one heap take turns at collecting, and how the one whose turn it is stops the
// rest. Between Stop and Resume no other member is running.
//
//   running --Block--> blocked --Unblock--> running
//                              --Unblock, during a stop--> parked --Resume--> running
//
// Resume itself makes the parked running, so the next stop must wait for them: none can starve.
class Handshake {
 public:
  enum class State : std::uint8_t { kRunning, kBlocked, kParked };

  struct Member {
    Member(std::atomic<bool>& flag, std::string_view given_name)
        : stop_requested(flag), name(given_name) {}

    std::atomic<bool>& stop_requested;
    const ThreadName name;
    State state = State::kBlocked;
    Links<Member> links;
    std::optional<Clock::time_point> late_since;  // The first stop that it has kept waiting.
    bool overdue = false;
    bool named = false;
    std::uint64_t stops_seen = 0;
  };

  static constexpr std::chrono::milliseconds kOverdueAfter{500};
  static constexpr Clock::time_point kNoWait = Clock::time_point::min();
  static constexpr Clock::time_point kForever = Clock::time_point::max();

  explicit Handshake(Scheduler* scheduler) : scheduler_(scheduler) {}

  // A member is running after Join and before Leave.
  void Join(Member& member);
  void Leave(Member& member);
  void Block(Member& member);
  void Unblock(Member& member);
  [[nodiscard]] std::size_t Count() const { return count_.load(std::memory_order_acquire); }
  // Once this is true, no thread that has left will touch the handshake again.
  [[nodiscard]] bool HasOneMember();

  // A thread that waits for its turn must be blocked.
  [[nodiscard]] bool TakeTurn(Clock::time_point deadline);
  void EndTurn();

  // For the running member whose turn it is. False if the deadline passed, with nobody left
  // stopped.
  [[nodiscard]] bool Stop(Clock::time_point deadline);
  void Resume();

 private:
  using Lock = std::unique_lock<SpinLock>;
  using Members = List<Member, &Member::links>;

  Lock Enter();
  void Run(Lock& lock, Member& member);
  bool TryToStop(Clock::time_point deadline, bool skip_if_overdue);
  std::string NoteLatecomers(Clock::time_point since);
  void ReleaseParked();
  template <class Visit>
  void ForEachOtherRunning(const Visit& visit);
  template <class Ready>
  bool Await(Lock& lock, Clock::time_point deadline, const Ready& ready);
  bool AwaitChange(std::uint64_t seen, Clock::time_point deadline);
  void Changed();

  Scheduler* const scheduler_;
  SpinLock lock_;
  Members members_;
  std::atomic<std::size_t> count_ = 0;
  std::size_t running_ = 0;
  std::uint64_t stops_ = 0;  // That succeeded.
  bool stopping_ = false;
  bool turn_taken_ = false;

  std::atomic<std::uint64_t> changes_ = 0;
  std::atomic<unsigned> sleepers_ = 0;
  std::mutex sleep_mutex_;
  std::condition_variable woken_;
};

}  // namespace Memory::Internal
