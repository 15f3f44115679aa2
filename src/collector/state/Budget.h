#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace Memory::Internal {

using Clock = std::chrono::steady_clock;

// How much a safe point may do: units of work, time, or everything. A unit is one object, slice,
// cell or pool.
class Budget {
 public:
  static Budget Unlimited() { return {kNoLimit, Clock::time_point::max()}; }
  static Budget Units(std::uint64_t units) { return {units, Clock::time_point::max()}; }
  static Budget Until(Clock::time_point deadline) { return {kNoLimit, deadline}; }

  // `effort` guesses the time, in the cost of visiting one pointer. It only decides how soon the
  // clock is read again.
  void Spend(std::uint64_t units, std::size_t effort) {
    spent_ += units;
    effort_ += effort;
    if (effort_ >= kEffortBetweenReadings) {
      effort_ = 0;
      if (deadline_ != Clock::time_point::max() && Clock::now() >= deadline_) limit_ = 0;
    }
  }

  void RunOut() { limit_ = 0; }

  // These two are false for a budget of units. The first trusts the last reading of the clock.
  [[nodiscard]] bool HasTimeLeft() const { return limit_ == kNoLimit; }
  [[nodiscard]] bool EndsWithin(Clock::duration time) const {
    return deadline_ != Clock::time_point::max() && deadline_ - Clock::now() < time;
  }
  [[nodiscard]] bool IsSpent() const { return spent_ >= limit_; }
  [[nodiscard]] bool IsOutOfTime() const { return limit_ == 0; }
  [[nodiscard]] std::uint64_t UnitsLeft() const { return limit_ - std::min(limit_, spent_); }
  [[nodiscard]] std::uint64_t UnitsSpent() const { return spent_; }

  // For work that may be slow: a system call, a whole pool, a user's destructor.
  static constexpr std::size_t kEffortBetweenReadings = 512;

 private:
  static constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

  Budget(std::uint64_t limit, Clock::time_point deadline) : limit_(limit), deadline_(deadline) {}

  std::uint64_t limit_;
  Clock::time_point deadline_;
  std::uint64_t spent_ = 0;
  std::size_t effort_ = 0;
};

}  // namespace Memory::Internal
