#include "collector/pacing/Schedule.h"

#include <algorithm>

#include "collector/pacing/Stress.h"

namespace Memory::Internal {

Schedule::Schedule(Heap& heap, const Options& options, Stress environment)
    : heap_(heap), environment_stress_(environment), pacer_(heap) {
  Configure(options);
}

void Schedule::Configure(const Options& options) {
  const HeapGuard guard(heap_.lock);
  options_ = options;
  stress_ = options.stress | environment_stress_;
  heap_.view.stressed = IsAnyOn(stress_);
  heap_.pools.Supply().SetLimit(options.heap_limit);
  pacer_.SetLimit(options.heap_limit);
  Disturb();
}

Options Schedule::GetOptions() const {
  const HeapGuard guard(heap_.lock);
  return options_;
}

Stress Schedule::GetStress() const {
  const HeapGuard guard(heap_.lock);
  return stress_;
}

Stats Schedule::GetStats() {
  const HeapGuard guard(heap_.lock);
  heap_.pools.Flush();
  Stats stats = stats_;
  stats.live_objects = heap_.pools.GetCensus().objects;
  stats.live_bytes = heap_.pools.GetCensus().bytes;
  stats.committed_bytes = heap_.pools.Supply().CommittedBytes();
  stats.external_bytes = pacer_.ExternalBytes();
  return stats;
}

void Schedule::ReportExternalBytes(std::ptrdiff_t change) {
  const HeapGuard guard(heap_.lock);
  pacer_.ReportExternal(change);
  Disturb();
}

void Schedule::RequestCycle() {
  const HeapGuard guard(heap_.lock);
  pacer_.RequestCycle();
  Disturb();
}

std::optional<CyclePlan> Schedule::DueCycle() const {
  if (stress_.always_collect) return CyclePlan{.policy = MovePolicy::kThorough};
  return pacer_.DueCycle();
}

std::optional<Schedule::Need> Schedule::Poll(std::size_t threads) {
  const HeapGuard guard(heap_.lock);
  pacer_.Observe(threads);
  if (!in_cycle_) pacer_.NoteIdleStep();
  const bool due = in_cycle_ || DueCycle().has_value();
  const bool calm = !due && options_.heap_limit == Options().heap_limit;
  if (calm != IsCalm()) calm_.store(calm, std::memory_order_relaxed);
  if (!due && !pacer_.WantsSample()) return std::nullopt;
  return Need{pacer_.WantsSample(), pacer_.Stretch()};
}

void Schedule::Sample() {
  heap_.lock.AssertWorldStopped();
  pacer_.Sample();
}

std::optional<Schedule::StepPlan> Schedule::PlanStep(bool has_budget) {
  const HeapGuard guard(heap_.lock);
  StepPlan plan{.new_cycle = in_cycle_ ? std::nullopt : DueCycle(),
                .stretch = in_cycle_ ? pacer_.Stretch() : pacer_.StretchAtStart(),
                .units = std::nullopt};
  if (!in_cycle_ && !plan.new_cycle.has_value()) return std::nullopt;
  if (stress_.smallest_steps && has_budget) {
    // With MEMORY_STRESS=all, steps of one unit would never finish a game's cycle, and so test
    // nothing.
    const bool varies = environment_stress_.smallest_steps && environment_stress_.always_collect;
    plan.units = static_cast<std::uint64_t>(plan.stretch) << (varies ? stats_.steps / 4 % 12 : 0);
  }
  ++stats_.steps;
  if (plan.stretch > 1 && has_budget) ++stats_.lengthened_steps;
  return plan;
}

void Schedule::NoteStep() {
  const HeapGuard guard(heap_.lock);
  ++stats_.steps;
}

void Schedule::NoteMissedStep() {
  const HeapGuard guard(heap_.lock);
  ++stats_.missed_steps;
}

void Schedule::NotePause(std::chrono::nanoseconds pause, std::uint64_t units) {
  const HeapGuard guard(heap_.lock);
  stats_.last_pause = pause;
  stats_.max_pause = std::max(stats_.max_pause, pause);
  stats_.total_pause += pause;
  pacer_.NoteWork(pause, units);
}

void Schedule::NoteMoves(std::uint64_t moved_objects) {
  const HeapGuard guard(heap_.lock);
  stats_.moved_objects = moved_objects;
}

void Schedule::CycleBegan(const CyclePlan& plan) {
  heap_.lock.AssertWorldStopped();
  pacer_.CycleBegan(plan);
  in_cycle_ = true;
  Disturb();
}

void Schedule::CycleEnded(const CycleReport& report) {
  const HeapGuard guard(heap_.lock);
  MEMORY_ASSERT(in_cycle_, "a cycle ended twice");
  in_cycle_ = false;
  ++stats_.collections;
  stats_.young_collections += heap_.epoch.IsYoung() ? 1 : 0;
  pacer_.CycleEnded(report);
}

}  // namespace Memory::Internal
