#include "models/runner/Watchdog.h"

#include <algorithm>
#include <ctime>
#include <thread>
#include <utility>

#include "models/harness/Harness.h"

namespace Models {
namespace {

constexpr std::chrono::milliseconds kShortestTick(5);
constexpr std::chrono::milliseconds kLongestTick(100);

// A deadlock uses no processor time, so waiting counts too, at this fraction.
constexpr int kWaitingDiscount = 30;

// Of the whole process, since a program may be running on another of its threads.
std::chrono::nanoseconds ProcessorTime() {
  timespec time = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Watchdog& Watchdog::Get(void (*on_hang)(pthread_t)) {
  static Watchdog* watchdog = nullptr;
  // Threads do not survive a fork.
  [[maybe_unused]] static const int kRegistered =
      pthread_atfork(nullptr, nullptr, [] { watchdog = nullptr; });
  if (watchdog == nullptr) watchdog = new Watchdog(on_hang);
  return *watchdog;
}

Watchdog::Watchdog(void (*on_hang)(pthread_t)) : on_hang_(on_hang) {
  std::thread(&Watchdog::Watch, this).detach();
}

void Watchdog::Begin(std::chrono::milliseconds limit) {
  const std::lock_guard lock(mutex_);
  running_ = true;
  ++runs_;
  runner_ = pthread_self();
  limit_ = limit;
}

void Watchdog::End() {
  const std::lock_guard lock(mutex_);
  running_ = false;
}

void Watchdog::Watch() {
  std::pair<uint64_t, size_t> place;
  std::chrono::nanoseconds arrived = {};
  std::chrono::milliseconds waited = {};
  // Minimising a hang sets a limit of milliseconds, and waits it out many times.
  for (std::chrono::milliseconds tick = kShortestTick;; waited += tick) {
    std::this_thread::sleep_for(tick);
    const std::lock_guard lock(mutex_);
    tick = std::clamp(limit_ / 4, kShortestTick, kLongestTick);
    if (!running_) continue;
    const std::pair current(runs_, CurrentRun().operation);
    const std::chrono::nanoseconds now = ProcessorTime();
    if (std::exchange(place, current) != current) {
      arrived = now;
      waited = {};
    } else if (now - arrived > limit_ || waited / kWaitingDiscount > limit_) {
      on_hang_(runner_);
      return;
    }
  }
}

}  // namespace Models
