#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "collector/pacing/Pacer.h"
#include "collector/state/Heap.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

// What is due in one heap and what has been done: the options, the pacer and the statistics. Each
// call takes the heap's lock, and needs a running member of the heap unless it is const.
class Schedule {
 public:
  // `environment` holds the modes that add to any options.
  Schedule(Heap& heap, const Options& options, Stress environment);

  void Configure(const Options& options);
  [[nodiscard]] Options GetOptions() const;
  [[nodiscard]] Stress GetStress() const;
  [[nodiscard]] Stats GetStats();
  void ReportExternalBytes(std::ptrdiff_t change);
  void RequestCycle();

  // No cycle is under way or due, and nothing but allocation or time can make one due.
  [[nodiscard]] bool IsCalm() const { return calm_.load(std::memory_order_relaxed); }

  struct Need {
    bool wants_sample;  // Of the newest objects.
    double lag;         // What to multiply a budget by; one unless collection is falling behind.
  };
  // Takes in what the program has allocated. Nothing if a step has no work.
  std::optional<Need> Poll(std::size_t threads);
  void Sample();  // The world is stopped.

  struct StepPlan {
    std::optional<CyclePlan> new_cycle;
    double stretch;
    std::optional<std::uint64_t> units;  // In place of a time, under a stress mode.
  };
  // For the thread that has the turn. It counts the step, unless there is no work after all.
  std::optional<StepPlan> PlanStep(bool has_budget);

  void NoteStep();
  void NoteMissedStep();
  void NotePause(std::chrono::nanoseconds pause, std::uint64_t units);
  void NoteMoves(std::uint64_t moved_objects);
  void CycleBegan(const CyclePlan& plan);  // The world is stopped.
  void CycleEnded(const CycleReport& report);

 private:
  [[nodiscard]] std::optional<CyclePlan> DueCycle() const MEMORY_REQUIRES(heap_.lock);
  void Disturb() { calm_.store(false, std::memory_order_relaxed); }

  Heap& heap_;
  const Stress environment_stress_;
  Pacer pacer_ MEMORY_GUARDED_BY(heap_.lock);
  Options options_ MEMORY_GUARDED_BY(heap_.lock);
  Stress stress_ MEMORY_GUARDED_BY(heap_.lock);
  Stats stats_ MEMORY_GUARDED_BY(heap_.lock);
  bool in_cycle_ MEMORY_GUARDED_BY(heap_.lock) = false;
  alignas(kCacheLine) std::atomic<bool> calm_ = false;
};

}  // namespace Memory::Internal
