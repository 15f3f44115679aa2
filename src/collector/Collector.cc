#include "collector/Collector.h"

#include <algorithm>
#include <atomic>
#include <new>

#include "collector/Stress.h"
#include "collector/Survey.h"
#include "collector/Verifier.h"

namespace Memory::Internal {

using Detail::thread_state;

constinit thread_local Collector* Collector::current = nullptr;

Collector::Collector(const Options& options, const Tuning* tuning)
    : heap_(tuning != nullptr ? *tuning : Tuning{}, tuning != nullptr),
      cycle_(heap_),
      pacer_(heap_.pools),
      environment_stress_(tuning != nullptr ? Stress{} : StressFromEnvironment()),
      outer_(current),
      outer_safe_points_off_(std::exchange(thread_state.safe_points_off, 0)) {
  Configure(options);
  if (outer_ != nullptr) outer_->heap_.pools.DetachRegions();
  Attach();
}

Collector::~Collector() {
  if (current != this) Fatal({"a ScopedHeap must end on its own thread, after those inside it."});
  // Destructors may allocate and make roots, so it can take more than one cycle.
  cycle_.GetStack().DuringSafePoint(false, [&] {
    const Detail::NoSafePoints no_safe_points;
    cycle_.CancelMoves();
    Finish();
    while (heap_.pools.FirstPool() != nullptr) {
      for (const CellTable* table : {&heap_.roots, &heap_.pins, &heap_.open_pins}) {
        table->ForEachTarget([&](Cell& cell) {
          cell.bits = Detail::kDeadBit | heap_.SerialOf(heap_.TargetOf(cell.bits));
        });
      }
      Begin({});
      Finish();
    }
  });
  thread_state = {};
  thread_state.safe_points_off = outer_safe_points_off_;
  current = nullptr;
  if (outer_ != nullptr) outer_->Attach();
}

Collector& Collector::MakeDefault() {
  static constinit std::atomic<bool> made = false;
  alignas(Collector) static constinit std::byte storage[sizeof(Collector)] = {};
  if (made.exchange(true)) {
    Fatal(
        {"the default heap belongs to the thread that used it first. Give this thread a "
         "ScopedHeap of its own."});
  }
  const unsigned safe_points_off = thread_state.safe_points_off;
  auto* collector = ::new (static_cast<void*>(storage)) Collector({}, nullptr);
  thread_state.safe_points_off = safe_points_off;
  return *collector;
}

void Collector::Attach() {
  current = this;
  heap_.pools.AttachRegions(thread_state.regions);
  thread_state.largest_small_block = heap_.pools.LargestSmallBlock();
  Publish();
}

void Collector::Publish() {
  const auto mask_of = [](Collector& collector) {
    const PoolManager& pools = collector.heap_.pools;
    const bool marking = pools.IsMarking();
    const bool has_markers =
        pools.GetCensus().markers != 0 || collector.cycle_.GetPhase() == Phase::kMove;
    return (marking ? Accessor::kColour : 0) | (has_markers ? Detail::kMarkerBit : 0) |
           (pools.GetCensus().failed != 0 ? Accessor::kFailed : 0);
  };
  // An outer heap has its own colour, so while it needs a barrier every access goes the slow way.
  const bool outer_is_busy = outer_ != nullptr && Find([&](Collector& other) {
                               return &other != this && mask_of(other) != 0;
                             });
  const Word mask = mask_of(*this);
  thread_state.barrier_mask = outer_is_busy ? ~Word{0} : mask;
  thread_state.barrier_expected = outer_is_busy ? ~Word{0} : heap_.pools.Colour();
  thread_state.birth_bits = heap_.pools.Colour();
  thread_state.epoch = heap_.sightings.Epoch();
}

void Collector::Configure(const Options& options) {
  options_ = options;
  stress_ = options.stress | environment_stress_;
  heap_.pools.Supply().SetLimit(options.heap_limit);
  pacer_.SetLimit(options.heap_limit);
}

Accessor* Collector::Allocate(const TypeInfo& type, bool is_array, std::size_t capacity) {
  Accessor* block = heap_.pools.Allocate(TypeTable::IndexOf(type, is_array), capacity);
  if (block == nullptr) pacer_.RequestCycle();
  return block;
}

void Collector::Abandon(Accessor& block) {
  const ManagedType& type = block.Type();
  heap_.SerialOf(block);
  if (type.is_array && type.info->destructor != nullptr) {
    type.info->destructor(block.Element(0), std::exchange(block.Array().size, 0));
  }
  heap_.pools.Abandon(block);
  Publish();
}

// False inside a managed constructor or destructor.
bool Collector::EnterSafePoint() {
  if (current != this) Fatal({"only this thread's innermost heap can be collected."});
  if (thread_state.safe_points_off != 0) return false;
  pacer_.Observe();
  return true;
}

void Collector::Pause(bool scan_stack, Callback<Clock::time_point> work) {
  const Clock::time_point start = Clock::now();
  const std::uint64_t work_before = work_done_;
  {
    const Detail::NoSafePoints no_safe_points;
    cycle_.GetStack().DuringSafePoint(scan_stack, [&] { work(start); });
  }
  heap_.pools.Flush();
  pacer_.ForgetRuns();
  stats_.last_pause = Clock::now() - start;
  stats_.max_pause = std::max(stats_.max_pause, stats_.last_pause);
  stats_.total_pause += stats_.last_pause;
  pacer_.NoteWork(stats_.last_pause, work_done_ - work_before);
  if (!stress_.verify) return;
  if (const VerifyResult result = Verify(); !result)
    Fatal({"the heap is broken: ", result.message});
}

void Collector::Begin(const CyclePlan& plan) {
  CyclePlan stressed = plan;
  if (stress_.move_all && plan.policy != MovePolicy::kNone) stressed.policy = MovePolicy::kAll;
  pacer_.CycleBegan(stressed);
  cycle_.Begin(stressed);
  Publish();
}

void Collector::Advance(Budget& budget) {
  if (cycle_.GetPhase() == Phase::kIdle) return;
  const std::uint64_t before = budget.UnitsSpent();
  cycle_.Advance(budget);
  work_done_ += budget.UnitsSpent() - before;
  Publish();
  if (cycle_.GetPhase() != Phase::kIdle) return;
  ++stats_.collections;
  pacer_.CycleEnded(cycle_);
}

void Collector::Finish() {
  Budget budget = Budget::Unlimited();
  while (cycle_.GetPhase() != Phase::kIdle) Advance(budget);
}

void Collector::Collect(CollectOptions options) {
  Collect(options.scan_stack, options.move_all ? MovePolicy::kAll : MovePolicy::kThorough);
}

void Collector::Collect(bool scan_stack, MovePolicy policy) {
  if (!EnterSafePoint()) {
    pacer_.RequestCycle();
    return;
  }
  Pause(scan_stack, [&](Clock::time_point /*start*/) {
    // A cycle under way keeps what was reachable when it began, so it cannot serve.
    cycle_.CancelMoves();
    Finish();
    Begin({.policy = policy, .force_update = true});
    Finish();
  });
}

std::optional<CyclePlan> Collector::DueCycle() {
  if (stress_.always_collect) return CyclePlan{.policy = MovePolicy::kThorough};
  return pacer_.DueCycle();
}

void Collector::Step(std::chrono::nanoseconds budget) { StepFor(budget); }
void Collector::Step() { StepFor(std::nullopt); }

void Collector::StepFor(std::optional<std::chrono::nanoseconds> time) {
  if (!EnterSafePoint()) return;
  std::optional<CyclePlan> plan;
  if (cycle_.GetPhase() == Phase::kIdle) {
    plan = DueCycle();
    if (!plan.has_value()) return;
  }
  ++stats_.steps;
  Pause(true, [&](Clock::time_point start) {
    if (plan.has_value()) Begin(*plan);
    Budget budget = time.has_value() ? BudgetFor(start, *time) : Budget::Unlimited();
    while (cycle_.GetPhase() != Phase::kIdle && !budget.IsSpent()) Advance(budget);
  });
}

Budget Collector::BudgetFor(Clock::time_point start, std::chrono::nanoseconds time) {
  using Seconds = std::chrono::duration<double>;
  const double stretch = pacer_.Stretch();
  if (stretch > 1) ++stats_.lengthened_steps;
  if (stress_.smallest_steps) return Budget::Units(static_cast<std::uint64_t>(stretch));

  // The clock is read between pieces of work, so stop about one piece early.
  constexpr Seconds kOnePiece = std::chrono::microseconds(20);
  const Seconds asked = std::max<Seconds>(time, {});
  const Seconds allowed = stretch > 1 ? stretch * std::max(asked, kOnePiece) : asked;
  if (allowed > std::chrono::hours(1)) return Budget::Unlimited();
  return Budget::Until(start + std::chrono::duration_cast<Clock::duration>(
                                   allowed - std::min(kOnePiece, allowed / 2)));
}

void Collector::StartCycle(MovePolicy policy) {
  if (!EnterSafePoint() || cycle_.GetPhase() != Phase::kIdle) return;
  Pause(true, [&](Clock::time_point /*start*/) { Begin({.policy = policy}); });
}

void Collector::StepWork(std::uint64_t units) {
  if (!EnterSafePoint() || cycle_.GetPhase() == Phase::kIdle) return;
  ++stats_.steps;
  Budget budget = Budget::Units(units);
  Pause(true, [&](Clock::time_point /*start*/) { Advance(budget); });
}

Stats Collector::GetStats() {
  heap_.pools.Flush();
  Stats stats = stats_;
  stats.live_objects = heap_.pools.GetCensus().objects;
  stats.live_bytes = heap_.pools.GetCensus().bytes;
  stats.committed_bytes = heap_.pools.Supply().CommittedBytes();
  stats.external_bytes = pacer_.ExternalBytes();
  stats.moved_objects = cycle_.MovedObjects();
  return stats;
}

std::vector<TypeStats> Collector::GetTypeStats() { return SurveyTypes(heap_.pools); }

VerifyResult Collector::Verify() {
  // Inside a constructor, destructor or move, some object's members cannot be read.
  const bool objects_are_whole = current == this && thread_state.safe_points_off == 0;
  return VerifyHeap(heap_, cycle_.GetPhase(), objects_are_whole);
}

}  // namespace Memory::Internal
