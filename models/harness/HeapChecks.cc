#include "models/harness/HeapChecks.h"

#include <algorithm>
#include <bitset>
#include <vector>

#include "models/harness/Costs.h"

namespace Models {
namespace {

// What a block may hold from the OS beyond its own bytes, when it has a pool to itself.
constexpr size_t kLargePoolSlack = 4096;

// A heap that was over its limit when that was set may only shrink towards it.
bool CheckLimit(World& world, const Memory::Stats& stats) {
  if (stats.committed_bytes > world.committed_ceiling) {
    return world.Fail(Oracle::kAccounting, "committed_bytes is {}, past the limit of {}",
                      stats.committed_bytes, world.options.heap_limit);
  }
  world.committed_ceiling = std::max(world.options.heap_limit, stats.committed_bytes);
  return true;
}

}  // namespace

bool CheckAllocationCounts(World& world, const Memory::Stats& stats) {
  Census expected = world.expected_live;
  // A block that a longjmp has left is given up at its own thread's next safe point.
  if (stats.live_objects > expected.objects) {
    const size_t unbuilt = std::min(world.left_unbuilt, stats.live_objects - expected.objects);
    expected = {expected.objects + unbuilt, expected.bytes + unbuilt * BlockBytes(sizeof(Actor))};
  }
  if (stats.live_objects != expected.objects || stats.live_bytes != expected.bytes) {
    return world.Fail(
        Oracle::kAccounting,
        "before the safe point {} objects of {} bytes are live; the model has {} of {}",
        stats.live_objects, stats.live_bytes, expected.objects, expected.bytes);
  }
  return CheckLimit(world, stats);
}

bool CheckLiveCounts(World& world, const Memory::Stats& stats) {
  const Census least = world.model.CountUpTo(Fate::kMustLive);
  const Census most = world.model.CountUpTo(Fate::kMustDie);
  if (stats.live_objects > most.objects && stats.live_bytes > most.bytes) {
    return world.Fail(Oracle::kLiveness, "{} objects are live, but only {} may be",
                      stats.live_objects, most.objects);
  }
  if (stats.live_objects < least.objects || stats.live_objects > most.objects ||
      stats.live_bytes < least.bytes || stats.live_bytes > most.bytes) {
    return world.Fail(
        Oracle::kAccounting, "{} objects of {} bytes are live; the model has {} to {} of {} to {}",
        stats.live_objects, stats.live_bytes, least.objects, most.objects, least.bytes, most.bytes);
  }
  if (stats.committed_bytes < stats.live_bytes) {
    return world.Fail(Oracle::kAccounting, "committed_bytes is {}, less than live_bytes of {}",
                      stats.committed_bytes, stats.live_bytes);
  }
  return CheckLimit(world, stats);
}

bool CheckFootprint(World& world, const Memory::Stats& stats) {
  const Model& model = world.model;
  const size_t pool = world.tuning.pool_bytes;
  size_t packed = 0;
  size_t apart = 0;
  std::bitset<8> spaces;
  const auto count = [&](Id id, Id owner) {
    const Layout& layout = world.LayoutOf(id);
    const TypeRules& rules = RulesOf(model[id].type);
    const bool with_owner = owner != kNull && rules.storage_moves == StorageMoves::kWithOwner;
    const size_t bytes = model[id].bytes + layout.alignment;
    if (bytes - 8 > pool / 4) {
      apart += bytes + kLargePoolSlack;
    } else if (world.MayMove(id, owner) && !world.IsHeldInPlace(with_owner ? owner : id)) {
      packed += bytes;
      spaces.set((with_owner ? 4 : 0) + (rules.in_container ? 2 : 0) +
                 (layout.has_destructor ? 1 : 0));
    } else {
      apart += pool;
    }
  };
  // Copies share an array or a closure.
  std::vector<bool> counted(model.LastId() + 1);
  for (Id id = 1; id <= model.LastId(); ++id) {
    if (model[id].fate == Fate::kGone || model[id].is_storage) continue;
    count(id, kNull);
    const Id storage = model[id].storage;
    if (storage == kNull || counted[storage]) continue;
    counted[storage] = true;
    count(storage, id);
  }
  // What a destructor has let go of may still be there.
  for (Id id = 1; id <= model.LastId(); ++id) {
    if (model[id].is_storage && model[id].fate != Fate::kGone && !counted[id]) count(id, kNull);
  }
  // Each space of blocks that move ends in a part-filled pool. The others are over half full.
  const size_t bound = apart + 2 * packed + spaces.count() * pool;
  return stats.committed_bytes <= bound || IsWaived(Cost::kFootprint) ||
         world.Fail(Oracle::kAccounting, "committed_bytes is {}, but {} live bytes need at most {}",
                    stats.committed_bytes, stats.live_bytes, bound);
}

bool CheckDestructors(World& world) {
  size_t fewest_records = 0;
  size_t most_records = 0;
  for (Id id = 1; id <= world.model.LastId(); ++id) {
    const ModelObject& object = world.model[id];
    const TypeRules& rules = RulesOf(object.type);
    if (!(object.is_storage ? rules.counts_elements : rules.reports_destruction)) continue;
    if (object.is_storage) {
      if (object.fate == Fate::kMustLive) fewest_records += object.slots.size();
      if (object.fate != Fate::kGone) most_records += object.slots.size();
    } else if (object.fate == Fate::kGone && !world.trails[id].destroyed) {
      const bool still_there =
          !world.ending && !object.seen_dying &&
          world.inspector.Describe(world.trails[id].address).state == Memory::BlockState::kLive;
      return world.Fail(still_there ? Oracle::kLiveness : Oracle::kLifetime,
                        "{} was unreachable for a whole cycle and has not been destroyed",
                        world.Name(id));
    }
  }
  if (world.live_records < fewest_records || world.live_records > most_records) {
    return world.Fail(Oracle::kLifetime, "{} array elements are alive; the model has {} to {}",
                      static_cast<std::ptrdiff_t>(world.live_records), fewest_records,
                      most_records);
  }
  return world.live_shells == 0 ||
         world.Fail(Oracle::kLifetime, "a moved-from shell has not been destroyed");
}

bool CheckVerifier(World& world) { return world.Verify(world.collector); }

bool CheckRefusal(World& world, uint64_t injected_failures_before) {
  if (world.inspector.FailedAllocations() != injected_failures_before) {
    world.Note(Event::kInjectedFailureThrown);
    return true;
  }
  const size_t committed = world.collector.GetStats().committed_bytes;
  const size_t pool = world.tuning.pool_bytes;
  const size_t needed = world.requested_bytes > pool / 4
                            ? std::max(pool, world.requested_bytes + kLargePoolSlack)
                            : pool;
  world.Note(Event::kLimitReached);
  return committed + needed > world.options.heap_limit ||
         world.Fail(Oracle::kProgress, "std::bad_alloc with memory to spare: {} bytes committed",
                    committed);
}

uint64_t WorkBound(const World& world) {
  const uint64_t objects = world.model.LastId() + 1;
  return 1024 + 16 * (objects + world.slots_made) + world.expected_live.bytes;
}

}  // namespace Models
