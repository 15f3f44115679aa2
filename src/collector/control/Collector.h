#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "collector/cycle/Cycle.h"
#include "collector/pacing/Schedule.h"
#include "collector/threads/Mutator.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

class Turn;

// One heap, as its threads see it: turns their safe points into turns at its cycles.
class Collector final : public ICollector {
 public:
  // `tuning` is null outside tests.
  Collector(const Options& options, const Tuning* tuning);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  static Collector& Of(const PoolManager& pools) { return static_cast<Collector&>(pools.Owner()); }
  static Collector& Of(const Mutator& member) { return Of(member.GetHeap().pools); }

  void Collect(CollectOptions options) override;
  void Step(std::chrono::nanoseconds budget) override;
  void Step() override;
  Stats GetStats() override;
  std::vector<TypeStats> GetTypeStats() override;
  VerifyResult Verify() override;
  void Configure(const Options& options) override;
  [[nodiscard]] Options GetOptions() const override { return schedule_.GetOptions(); }
  void ReportExternalBytes(std::ptrdiff_t change) override;

  // Under a stress mode, does at any other safe point what another thread's step might do there.
  static void StressSafePoint(Address lowest);

  // Safe points for the Inspector.
  void Collect(bool scan_stack, MovePolicy policy);
  void StartCycle(const CyclePlan& plan);
  void StepWork(std::uint64_t units);

  // Destroys every object. The calling thread must be the only member.
  void End();
  // Runs `body` with the world stopped, and tells it whether every object's members can be read.
  void Inspect(Callback<Turn&, bool> body);

  SharedHeap& GetHeap() { return heap_; }
  Cycle& GetCycle() { return cycle_; }
  Schedule& GetSchedule() { return schedule_; }
  [[nodiscard]] std::uint64_t WorkDone() const { return work_done_; }

 private:
  using Time = std::optional<std::chrono::nanoseconds>;  // Nothing for no limit.

  Mutator* EnterSafePoint(Address lowest);
  void CollectFrom(Address lowest, bool scan_stack, MovePolicy policy);
  void StepFrom(Address lowest, Time time);
  void StepFully(Mutator& self, Address lowest, Time time, bool runs_destructors);

  SharedHeap heap_;
  Cycle cycle_;
  Schedule schedule_;
  std::atomic<std::uint64_t> work_done_ = 0;
};

}  // namespace Memory::Internal
