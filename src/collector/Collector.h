#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "collector/Heap.h"
#include "collector/Pacer.h"
#include "collector/cycle/Cycle.h"
#include "collector/threads/Handshake.h"
#include "collector/threads/Mutator.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

class Turn;

// What a thread's inline state is made from. The defaults send everything to a slow path.
struct HeapView {
  Word open_bit = 0;
  Word birth_bits = 0;
  std::uint64_t epoch = 0;
  bool marking = true;
  bool has_markers = true;
};

// One heap, as its threads see it: turns their safe points into work on cycles.
class Collector final : public ICollector {
 public:
  // `tuning` is null outside tests.
  Collector(const Options& options, const Tuning* tuning);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  // Built on first use, and never destroyed.
  static Collector& Default();
  // The calling thread's running membership. With none, it joins the default heap until it exits,
  // if it is the first to do so, and is the main thread or has no ThreadScope before it.
  static Mutator& Self() {
    Mutator* self = Mutator::Innermost();
    return self != nullptr && !self->IsBlocked() ? *self : JoinByUse();
  }

  void Collect(CollectOptions options) override;
  void Step(std::chrono::nanoseconds budget) override;
  void Step() override;
  Stats GetStats() override;
  std::vector<TypeStats> GetTypeStats() override;
  VerifyResult Verify() override;
  void Configure(const Options& options) override;
  [[nodiscard]] Options GetOptions() const override;
  void ReportExternalBytes(std::ptrdiff_t change) override;

  // Safe points for the Inspector.
  void Collect(bool scan_stack, MovePolicy policy);
  void StartCycle(const CyclePlan& plan);
  void StepWork(std::uint64_t units);

  // Destroys every object. The calling thread must be the only member.
  void End();
  // Runs `body` with the world stopped, and tells it whether every object's members can be read.
  void Inspect(Callback<bool> body);
  void RequestCycle();
  void NoteThreadScope() { has_had_scope_.store(true, std::memory_order_relaxed); }

  Heap& GetHeap() { return heap_; }
  Cycle& GetCycle() { return cycle_; }
  Handshake& GetHandshake() { return handshake_; }
  [[nodiscard]] HeapView View() const;
  [[nodiscard]] std::uint64_t WorkDone() const { return work_done_; }

 private:
  friend class Turn;

  static Mutator& JoinByUse();

  Mutator* EnterSafePoint(Address lowest);
  void CollectFrom(Address lowest, bool scan_stack, MovePolicy policy);
  void Apply(const Options& options);
  void UpdateView();
  std::optional<CyclePlan> DueCycle() const;
  void StepFrom(Address lowest, std::optional<std::chrono::nanoseconds> time);
  void StepFully(Mutator& self, Address lowest, std::optional<std::chrono::nanoseconds> time);

  Heap heap_;
  Cycle cycle_;
  const Stress environment_stress_;

  // Under the heap's lock.
  Pacer pacer_;
  Options options_;
  Stress stress_;
  Stats stats_;
  HeapView view_;
  bool in_cycle_ = false;

  std::atomic<bool> has_had_scope_ = false;
  std::atomic<std::uint64_t> work_done_ = 0;
  std::atomic<const Mutator*> turn_holder_ = nullptr;
  Turn* turn_ = nullptr;  // For its holder alone.
  alignas(kCacheLine) Handshake handshake_;
  // No cycle is under way or due, and nothing but allocation or time can make one due.
  alignas(kCacheLine) std::atomic<bool> calm_ = false;
};

[[noreturn]] void ReportBlocked();

}  // namespace Memory::Internal
