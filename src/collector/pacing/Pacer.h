#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "collector/pacing/OwnedMemory.h"
#include "collector/state/Budget.h"
#include "collector/state/CyclePlan.h"
#include "collector/state/Heap.h"

namespace Memory::Internal {

// Decides when a cycle is due, of which kind, and when steps must run over their budget. It reckons
// in pressure: bytes allocated, in the heap or by managed objects outside it.
class Pacer {
 public:
  explicit Pacer(Heap& heap) : heap_(heap), pools_(heap.pools), owned_(heap.pools.Log()) {}

  void SetLimit(std::size_t heap_limit);  // After the pools have been given it.
  void ReportExternal(std::ptrdiff_t change);
  void RequestCycle() { requested_ = true; }

  // Takes in what the program has allocated.
  void Observe(std::size_t threads);
  // Sample reads the newest objects, so it needs the world stopped.
  [[nodiscard]] bool WantsSample() const { return owned_.WantsSample(threads_ > 1); }
  void Sample();

  // Once a step, between cycles.
  void NoteIdleStep();
  [[nodiscard]] std::optional<CyclePlan> DueCycle() const;
  // What to multiply a step's budget by; one unless collection is falling behind.
  [[nodiscard]] double Stretch() const { return StretchAt(pressure_); }
  [[nodiscard]] double StretchAtStart() const { return StretchAt(0); }

  void CycleBegan(const CyclePlan& plan);  // The world is stopped.
  void NoteWork(Clock::duration time, std::uint64_t units);
  void CycleEnded(const CycleReport& report);

  [[nodiscard]] std::size_t ExternalBytes() const {
    return measured_external_ + reported_external_;
  }

 private:
  [[nodiscard]] std::size_t WithinLimit(std::size_t bytes) const;
  [[nodiscard]] std::size_t FullTrigger() const;
  [[nodiscard]] std::size_t YoungTrigger() const;
  [[nodiscard]] std::size_t OldGrowth() const;
  [[nodiscard]] bool IsShortOfPools() const;
  [[nodiscard]] double ShareOfRoomUsed() const;
  [[nodiscard]] double StretchAt(std::size_t pressure) const;
  void YoungCycleEnded(const CycleReport& report, std::size_t old_bytes);
  void FullCycleEnded(const CycleReport& report, std::size_t old_bytes);

  static constexpr std::uint64_t kLeastPatience = 16;

  const Heap& heap_;
  PoolManager& pools_;
  OwnedMemory owned_;
  std::size_t heap_limit_ = 0;
  std::size_t threads_ = 1;
  std::size_t measured_external_ = 0;
  std::size_t reported_external_ = 0;

  // Since the latest cycle began.
  std::size_t pressure_ = 0;
  std::size_t allocated_ = 0;
  std::size_t bytes_at_begin_ = 0;
  std::size_t expected_external_ = 0;

  std::size_t old_bytes_ = 0;     // In the heap, that the last cycle kept.
  std::size_t young_cost_ = 0;    // The pressure that would repay the last young cycle's work.
  std::size_t promoted_ = 0;      // By the last cycle, if it was young.
  bool busy_since_full_ = false;  // A young cycle has run.
  bool still_short_ = false;      // Of pools, when the last one ended.

  // Of the latest full cycle.
  std::size_t survivors_ = 0;  // Bytes in the heap that it found reachable.
  std::size_t external_survivors_ = 0;
  std::size_t headroom_ = 0;       // That it left under the limit, outside the pools in use.
  std::size_t unseen_growth_ = 0;  // The pools that it emptied, and what old objects may own since.
  Clock::duration cycle_time_{};
  std::uint64_t cycle_units_ = 0;
  bool calm_cycle_ = false;

  std::optional<Clock::time_point> waiting_since_;
  std::uint64_t idle_steps_ = 0;
  std::uint64_t quiet_steps_ = 0;  // In a row, with no allocation between.
  std::uint64_t patience_ = kLeastPatience;
  bool waited_long_enough_ = false;
  bool follow_up_ = false;
  bool requested_ = false;
};

}  // namespace Memory::Internal
