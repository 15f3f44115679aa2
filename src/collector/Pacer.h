#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "collector/Budget.h"
#include "collector/Cycle.h"
#include "heap/PoolManager.h"

namespace Memory::Internal {

// Decides when a cycle is due, and when steps must run over their budget. It reckons in pressure:
// bytes allocated, in the heap or by managed objects outside it.
class Pacer {
 public:
  explicit Pacer(PoolManager& pools) : pools_(pools) {}

  void SetLimit(std::size_t heap_limit) { heap_limit_ = heap_limit; }
  void ReportExternal(std::ptrdiff_t change);
  void RequestCycle() { requested_ = true; }

  // Takes in what the program has allocated. Each safe point calls it before doing any work, and
  // ForgetRuns afterwards, because the runs in the log may since have moved.
  void Observe();
  void ForgetRuns() { pools_.Log().run_count = 0; }

  // Asked once a step, between cycles.
  std::optional<CyclePlan> DueCycle();
  // What to multiply a step's budget by in mid-cycle; one unless the cycle is falling behind.
  [[nodiscard]] double Stretch() const;

  void CycleBegan(const CyclePlan& plan);
  void NoteWork(Clock::duration time, std::uint64_t units);
  void CycleEnded(const Cycle& cycle);

  [[nodiscard]] std::size_t ExternalBytes() const {
    return measured_external_ + reported_external_;
  }

 private:
  [[nodiscard]] double SampleOwnedBytes() const;
  [[nodiscard]] std::size_t WithinLimit(std::size_t bytes) const;
  [[nodiscard]] std::size_t Trigger() const;
  bool HasWaitedLongEnough();

  static constexpr std::uint64_t kLeastPatience = 16;

  PoolManager& pools_;
  std::size_t heap_limit_ = 0;
  std::size_t measured_external_ = 0;
  std::size_t reported_external_ = 0;
  double owned_per_dead_byte_ = 0;
  double guess_left_ = 0;

  // Since the latest cycle began.
  std::size_t pressure_ = 0;
  std::size_t allocated_ = 0;
  Clock::duration cycle_time_{};
  std::uint64_t cycle_units_ = 0;

  std::size_t bytes_at_begin_ = 0;
  std::size_t survivors_ = 0;  // Bytes in the heap that the last cycle found reachable.
  std::optional<Clock::time_point> waiting_since_;
  std::uint64_t idle_steps_ = 0;
  std::uint64_t quiet_steps_ = 0;  // In a row, with no allocation between.
  std::uint64_t patience_ = kLeastPatience;
  bool calm_cycle_ = false;
  bool follow_up_ = false;
  bool requested_ = false;
};

}  // namespace Memory::Internal
