#pragma once

#include <cstdint>

#include "collector/Cycle.h"
#include "collector/Heap.h"
#include "collector/Pacer.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

// Turns safe points into work on cycles, and keeps the thread's inline state in step with them.
class Collector final : public ICollector {
 public:
  // Becomes this thread's collector until it is destroyed. `tuning` is null outside tests.
  Collector(const Options& options, const Tuning* tuning);
  ~Collector();
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  static Collector& Current() { return current != nullptr ? *current : MakeDefault(); }
  // This thread's collector, or one of the scopes around it, that satisfies `matches`; or null.
  template <class Predicate>
  static Collector* Find(const Predicate& matches) {
    Collector* collector = current;
    while (collector != nullptr && !matches(*collector)) collector = collector->outer_;
    return collector;
  }

  void Collect(CollectOptions options) override;
  void Step(std::chrono::nanoseconds budget) override;
  void Step() override;
  Stats GetStats() override;
  std::vector<TypeStats> GetTypeStats() override;
  VerifyResult Verify() override;
  void Configure(const Options& options) override;
  [[nodiscard]] Options GetOptions() const override { return options_; }
  void ReportExternalBytes(std::ptrdiff_t change) override { pacer_.ReportExternal(change); }

  // Safe points for the Inspector.
  void Collect(bool scan_stack, MovePolicy policy);
  void StartCycle(MovePolicy policy);
  void StepWork(std::uint64_t units);

  Accessor* Allocate(const TypeInfo& type, bool is_array, std::size_t capacity);
  void Abandon(Accessor& block);

  Heap& GetHeap() { return heap_; }
  Cycle& GetCycle() { return cycle_; }
  [[nodiscard]] std::uint64_t WorkDone() const { return work_done_; }

 private:
  static Collector& MakeDefault();

  bool EnterSafePoint();
  std::optional<CyclePlan> DueCycle();
  void StepFor(std::optional<std::chrono::nanoseconds> time);
  Budget BudgetFor(Clock::time_point start, std::chrono::nanoseconds time);
  void Pause(bool scan_stack, Callback<Clock::time_point> work);
  void Begin(const CyclePlan& plan);
  void Advance(Budget& budget);
  void Finish();
  void Attach();
  void Publish();

  [[gnu::tls_model("initial-exec")]] static constinit thread_local Collector* current;

  Heap heap_;
  Cycle cycle_;
  Pacer pacer_;
  Options options_;
  const Stress environment_stress_;
  Stress stress_;
  Stats stats_;
  std::uint64_t work_done_ = 0;
  Collector* const outer_;
  const unsigned outer_safe_points_off_;
};

}  // namespace Memory::Internal
