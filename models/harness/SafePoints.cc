#include "models/harness/SafePoints.h"

#include <algorithm>
#include <chrono>
#include <functional>

#include "models/harness/Costs.h"
#include "models/harness/GraphWalk.h"
#include "models/harness/HeapChecks.h"
#include "models/harness/Loans.h"
#include "models/harness/Registers.h"

namespace Models {
namespace {

using Memory::MovePolicy;

// Destructors and move constructors make only objects that have no scripts, so few are needed.
constexpr int kFinalCollections = 3;
// Taking up a pool and its first object may be one piece of work.
constexpr uint64_t kStepOvershoot = 1;

MovePolicy PolicyFor(const World& world, MoveChoice move) {
  if (world.moving == Moving::kNever) return MovePolicy::kNone;
  if (world.Timeless() || move == MoveChoice::kAll) return MovePolicy::kAll;
  return move == MoveChoice::kNone ? MovePolicy::kNone : MovePolicy::kSparse;
}

bool IsIdle(const World& world) { return world.CurrentPhase() == Phase::kIdle; }

bool KnowsTheStack(World& world) {
  if (std::ranges::none_of(world.locals, &Local::vague) &&
      std::ranges::none_of(world.other_locals, &Local::vague)) {
    return true;
  }
  world.Note(Event::kVagueStack);
  return false;
}

// AddressSanitizer may keep locals in memory of its own, where the barrier takes them for members
// of a container.
bool LocalsAreOffTheStack() {
#if MEMORY_ASAN
  return __asan_get_current_fake_stack() != nullptr;
#else
  return false;
#endif
}

void SpareAllWithDestructors(World& world) {
  world.model.Spare([&](Id id) { return world.LayoutOf(id).has_destructor; });
}

// A collector that has no memory to list the loans must take any owner for a lender.
void AllowForTheStack(World& world) {
  if (!KnowsTheStack(world)) world.model.CancelCycle();
  if (world.injecting_failures && HasAnyLoan(world)) SpareAllWithDestructors(world);
}

void BeginModelCycle(World& world) {
  world.model.BeginCycle();
  AllowForTheStack(world);
  std::ranges::replace(world.taints, Taint::kUntilNextCycle, Taint::kUntilCycleEnds);
}

void CancelModelCycle(World& world) {
  world.model.CancelCycle();
  std::ranges::replace(world.taints, Taint::kUntilCycleEnds, Taint::kUntilNextCycle);
}

void EndModelCycle(World& world) {
  world.model.EndCycle();
  std::ranges::replace(world.taints, Taint::kUntilCycleEnds, Taint::kNone);
}

// The program uses no local again, but their words stay on the stack, as a real program's would.
// A loan's does not, for the reason given at EndLoans.
void AbandonLocals(World& world) {
  for (size_t local = 0; local < kLocals; ++local) {
    SetLocal(world, local, {}, world.locals[local].is_loan ? 0 : world.stack[local], kNull);
  }
}

// One stretch of collector work: the checks before it, and those after.
class SafePoint {
 public:
  explicit SafePoint(World& world)
      : world_(world),
        before_(world.last_stats),
        work_before_(world.inspector.WorkDone()),
        failures_before_(world.inspector.FailedAllocations()) {
    // Reading the statistics settles the allocator's books, which the collector must not rely on.
    if (world.model.LastId() % 2 == 0) {
      world.threads.SettleCounts();
      CheckAllocationCounts(world, world.collector.GetStats());
    }
    world.threads.BeforeSafePoint();
    world.model.SafePoint();
    // The stacks are scanned again when marking ends.
    if (world.IsMarking()) AllowForTheStack(world);
    world.in_safe_point = true;
    world.threads.ApplyStress(true);
  }

  [[nodiscard]] bool Stepped() const { return world_.collector.GetStats().steps != before_.steps; }
  [[nodiscard]] bool EndedCycle() const {
    return world_.collector.GetStats().collections != before_.collections;
  }
  // Whether the step met a late thread. If so, it must not have waited.
  [[nodiscard]] bool GaveUp() const {
    if (!world_.threads.TimedOut()) return false;
    if (world_.collector.GetStats().missed_steps == before_.missed_steps) {
      world_.Fail(Oracle::kProgress, "a step met a late thread, and did not give up");
    }
    world_.Note(Event::kStepGaveUp);
    return true;
  }

  // `cycles` is how many should have ended. Gives the statistics.
  Memory::Stats Finish(const WalkRules& rules, uint64_t cycles) {
    world_.in_safe_point = false;
    world_.finishing_earlier_cycle = false;
    world_.left_unbuilt = 0;
    world_.threads.ApplyStress(false);
    AllowForRememberedTargets(world_);
    if (cycles != 0) EndModelCycle(world_);
    world_.threads.HandInRegions();
    const Memory::Stats after = world_.last_stats = world_.collector.GetStats();
    world_.threads.CheckStats(before_, after);
    if (world_.verifier_only) CheckVerifier(world_);
    if (world_.Failed() || world_.verifier_only) return after;
    const WalkResult walk = WalkGraph(world_, rules);
    world_.outcome.digest = walk.digest;
    world_.outcome.coverage.collections += cycles;
    world_.outcome.coverage.objects_moved += after.moved_objects - before_.moved_objects;
    world_.expected_live = {after.live_objects, after.live_bytes};
    if (world_.inspector.FailedAllocations() != failures_before_) {
      world_.Note(Event::kInjectedFailureInCollector);
    }
    if (!world_.Failed() && CheckDestructors(world_) && CheckLiveCounts(world_, after) &&
        CheckCounters(after, walk, cycles)) {
      CheckVerifier(world_);
    }
    return after;
  }

 private:
  bool CheckCounters(const Memory::Stats& after, const WalkResult& walk, uint64_t cycles) {
    if (after.collections - before_.collections != cycles) {
      return world_.Fail(Oracle::kAccounting, "collections rose by {}, not {}",
                         after.collections - before_.collections, cycles);
    }
    const uint64_t young = after.young_collections - before_.young_collections;
    if (young > cycles || (cycles == 1 && (young == 1) != world_.inspector.IsYoungCycle())) {
      return world_.Fail(Oracle::kAccounting, "young_collections rose by {} in {} cycles", young,
                         cycles);
    }
    const uint64_t moved = after.moved_objects - before_.moved_objects;
    const size_t unseen = walk.untracked + after.live_objects - walk.visited;
    if (moved < walk.moved || (cycles < 2 && moved > walk.moved + unseen)) {
      return world_.Fail(Oracle::kAccounting, "moved_objects rose by {}, but {} objects moved",
                         moved, walk.moved);
    }
    const uint64_t work = world_.inspector.WorkDone() - work_before_;
    return work <= (cycles + 1) * WorkBound(world_) ||
           world_.Fail(Oracle::kProgress, "the collector did {} units of work on {} objects", work,
                       world_.model.LastId());
  }

  World& world_;
  const Memory::Stats before_;
  const uint64_t work_before_;
  const uint64_t failures_before_;
};

void StartCycleIfIdle(World& world, MoveChoice move) {
  if (!IsIdle(world)) return;
  BeginModelCycle(world);
  world.model.Age();
  world.inspector.StartCycle(PolicyFor(world, move));
  if (IsIdle(world)) world.Fail(Oracle::kProgress, "no cycle starts");
}

// False if it stopped before it had to, or ran on.
bool Step(World& world, uint64_t units) {
  if (world.Failed()) return false;
  const Phase phase = world.CurrentPhase();
  const uint64_t work = world.inspector.WorkDone();
  world.inspector.StepWork(units);
  ++world.outcome.coverage.steps;
  const uint64_t done = world.inspector.WorkDone() - work;
  const bool stopped_early = done < units && world.CurrentPhase() == phase;
  return (!stopped_early && (done <= units + kStepOvershoot || IsWaived(Cost::kSteps))) ||
         world.Fail(Oracle::kProgress, "a step of {} units did {} in the {} phase", units, done,
                    kPhaseNames[static_cast<size_t>(phase)]);
}

// Exact or not, one call of Collect.
void CollectInOnePause(World& world, MoveChoice move, StackChoice stack) {
  if (stack == StackChoice::kNone) AbandonLocals(world);
  bool exact = (stack == StackChoice::kNone || world.stack == decltype(world.stack){}) &&
               std::ranges::all_of(world.other_words, std::logical_not());
  const bool was_idle = IsIdle(world);
  const Id last_id = world.model.LastId();
  const MovePolicy policy = PolicyFor(world, move);
  const bool memory_to_spare = !world.injecting_failures && world.options.heap_limit == SIZE_MAX;

  SafePoint safe_point(world);
  if (world.Failed()) return;
  world.finishing_earlier_cycle = !was_idle;
  BeginModelCycle(world);
  if (policy == MovePolicy::kNone) {
    world.inspector.Collect(stack == StackChoice::kScan, policy);
  } else {
    Memory::Collect(
        {.scan_stack = stack == StackChoice::kScan, .move_all = policy == MovePolicy::kAll});
  }
  world.model.Age();
  if (!IsIdle(world)) world.Fail(Oracle::kProgress, "Collect returned in mid-cycle");

  // A thread that ran meanwhile may have held an object, or stored a local that names a stub.
  const bool undisturbed = !world.threads.Interleaved();
  exact = exact && undisturbed;
  // Over two cycles an object can move away and back.
  const bool all_move = exact && was_idle && memory_to_spare && policy == MovePolicy::kAll;
  const Memory::Stats stats = safe_point.Finish(
      {.forced_update = undisturbed, .must_move_up_to = all_move ? last_id : kNull},
      was_idle ? 1 : 2);
  for (size_t local = 0; local < kLocals; ++local) {
    if (stack == StackChoice::kNone) world.locals[local].vague = world.stack[local] != 0;
  }
  if (world.Failed() || !exact) return;
  if (const size_t stubs = world.inspector.CountStubs(); stubs != 0) {
    world.Fail(Oracle::kSignature, "{} stubs outlive an exact collection", stubs);
  } else if (memory_to_spare && policy != MovePolicy::kNone && world.model.LastId() == last_id) {
    CheckFootprint(world, stats);
  }
}

// Under pressure the pacer lengthens a step, and the clock would then decide where it stops.
void PublicStep(World& world, Budget budget) {
  constexpr size_t kNoPressureBelow = size_t{1} << 20;
  if (budget == Budget::kUnlimited) return Memory::Step();
  if (budget == Budget::kHour) return Memory::Step(std::chrono::hours(1));
  Memory::Options options = world.options;
  if (options.heap_limit != SIZE_MAX ||
      world.collector.GetStats().external_bytes + world.expected_live.bytes > kNoPressureBelow) {
    options.stress.smallest_steps = true;
  }
  world.collector.Configure(options);
  Memory::Step(std::chrono::nanoseconds(0));
  world.collector.Configure(world.options);
}

void EndHeap(World& world) {
  world.model.registers = {};
  world.model.extra_roots.clear();
  world.model.SafePoint();
  world.model.BeginCycle();
  world.ending = true;
  world.in_safe_point = true;
  world.heap.reset();
  world.model.SafePoint();
  world.model.BeginCycle();
  world.model.EndCycle();
  CheckDestructors(world);
  const auto is_set = [](const auto& pointer) { return static_cast<bool>(pointer); };
  if (std::ranges::any_of(world.roots, is_set) || std::ranges::any_of(world.pins, is_set) ||
      std::ranges::any_of(world.weaks, is_set) || std::ranges::any_of(world.extra_roots, is_set)) {
    world.Fail(Oracle::kDangling, "a root that outlives its heap does not read null");
  }
}

}  // namespace

void AllowForRememberedTargets(World& world) {
  if (!world.inspector.IsYoungCycle() || !world.inspector.KeptRememberedTargets()) return;
  world.Note(Event::kKeptRememberedTargets);
  const bool any = LocalsAreOffTheStack();
  world.model.Spare([&](Id id) { return any || world.model[id].was_in_container; });
}

void RunCollect(World& world, MoveChoice move, StackChoice stack) {
  if (world.moving == Moving::kAsWritten || world.moving == Moving::kOneCycle) {
    return CollectInOnePause(world, move, stack);
  }
  if (stack == StackChoice::kNone) {
    world.stack = {};
    AbandonLocals(world);
  }
  if (!IsIdle(world)) RunUntil(world, move, Phase::kIdle);
  RunUntil(world, move, Phase::kIdle);
}

void RunSteps(World& world, MoveChoice move, size_t units) {
  if (world.moving == Moving::kOneCycle) return RunCollect(world, move, StackChoice::kScan);
  SafePoint safe_point(world);
  StartCycleIfIdle(world, move);
  if (units != 0) Step(world, units);
  safe_point.Finish({.leaves_stubs = true}, IsIdle(world) ? 1 : 0);
}

void RunUntil(World& world, MoveChoice move, Phase phase) {
  if (world.moving == Moving::kOneCycle) return RunCollect(world, move, StackChoice::kScan);
  SafePoint safe_point(world);
  StartCycleIfIdle(world, move);
  // There is no step to take, but a safe point must still notice a longjmp. This one does no work.
  if (world.CurrentPhase() == phase && world.left_unbuilt != 0) {
    world.inspector.StartCycle(MovePolicy::kNone);
  }
  while (!IsIdle(world) && world.CurrentPhase() != phase) {
    const Phase before = world.CurrentPhase();
    if (!Step(world, WorkBound(world))) break;
    if (IsIdle(world) || world.CurrentPhase() > before) continue;
    world.Fail(Oracle::kProgress, "the {} phase does not end",
               kPhaseNames[static_cast<size_t>(before)]);
  }
  safe_point.Finish({.leaves_stubs = true}, IsIdle(world) ? 1 : 0);
}

void StartYoungCycle(World& world) {
  SafePoint safe_point(world);
  if (world.Failed()) return;
  world.model.BeginYoungCycle();
  AllowForTheStack(world);
  world.model.Age();
  world.inspector.StartYoungCycle();
  if (IsIdle(world)) {
    world.Fail(Oracle::kProgress, "no young cycle starts");
  } else if (!world.inspector.IsYoungCycle() && world.inspector.FailedAllocations() == 0) {
    world.Fail(Oracle::kProgress, "a full cycle starts in place of a young one");
  }
  safe_point.Finish({.leaves_stubs = true}, 0);
}

void RunFrame(World& world, Budget budget) {
  if (world.Timeless()) return RunSteps(world, MoveChoice::kAll, 1);
  const bool was_idle = IsIdle(world);
  SafePoint safe_point(world);
  if (world.Failed()) return;
  if (was_idle) BeginModelCycle(world);
  world.pacer_chooses_cycle = was_idle;
  PublicStep(world, budget);
  world.pacer_chooses_cycle = false;
  const bool gave_up = safe_point.GaveUp();
  if (was_idle && IsIdle(world) && !(gave_up ? safe_point.EndedCycle() : safe_point.Stepped())) {
    CancelModelCycle(world);
    if (world.options.stress.always_collect && !gave_up) {
      world.Fail(Oracle::kProgress, "Step did nothing, though a cycle is always due");
    }
    safe_point.Finish({.leaves_stubs = true}, 0);
    return;
  }
  if (was_idle) world.model.Age();
  if (was_idle && world.inspector.IsYoungCycle()) CancelModelCycle(world);
  ++world.outcome.coverage.steps;
  if (budget == Budget::kUnlimited && !IsIdle(world) && !gave_up) {
    world.Fail(Oracle::kProgress, "Step() left its cycle unfinished");
  }
  const bool ended = IsIdle(world);
  safe_point.Finish({.leaves_stubs = true, .may_free_stubs = ended && IsWaived(Cost::kMarkers)},
                    ended ? 1 : 0);
}

void RunUnderStress(World& world, void (*reach_safe_point)()) {
  const Phase phase = world.CurrentPhase();
  const bool starts = phase == Phase::kIdle && world.options.stress.always_collect;
  SafePoint safe_point(world);
  if (world.Failed()) return;
  if (starts) {
    BeginModelCycle(world);
    SpareAllWithDestructors(world);
  }
  world.destructors_forbidden = true;
  reach_safe_point();
  world.destructors_forbidden = false;

  const bool ended = safe_point.EndedCycle();
  if (starts) ended || !IsIdle(world) ? world.model.Age() : CancelModelCycle(world);
  if (ended) world.Note(Event::kStressFinishedCycle);
  const bool is_due = starts || phase != Phase::kIdle;
  if (!safe_point.GaveUp() && phase != Phase::kDestroy && safe_point.Stepped() != is_due) {
    world.Fail(Oracle::kProgress, "under a stress mode, a safe point did {} work in the {} phase",
               is_due ? "no" : "some", kPhaseNames[static_cast<size_t>(phase)]);
  }
  safe_point.Finish({.leaves_stubs = true, .may_free_stubs = ended && IsWaived(Cost::kMarkers)},
                    ended ? 1 : 0);
}

void RunToTheEnd(World& world) {
  for (int round = 0; round < kFinalCollections && !world.Failed(); ++round) {
    CollectInOnePause(world, MoveChoice::kSparse, StackChoice::kNone);
    const Model& model = world.model;
    if (model.CountUpTo(Fate::kMustLive).objects == model.CountUpTo(Fate::kMustDie).objects) break;
  }
  if (!world.Failed()) EndHeap(world);
}

}  // namespace Models
