// The `census` operation: checks that are too slow to follow every safe point.

#include <algorithm>
#include <functional>
#include <map>

#include "models/harness/Handlers.h"

namespace Models {
namespace {

using Memory::BlockState;
using Memory::TypeStats;

struct Bounds {
  [[nodiscard]] bool Admit(const TypeStats& real) const {
    const auto within = [&](size_t TypeStats::* count) {
      return least.*count <= real.*count && real.*count <= most.*count;
    };
    return within(&TypeStats::objects) && within(&TypeStats::bytes) &&
           within(&TypeStats::large_objects);
  }

  Id example = kNull;
  TypeStats least;
  TypeStats most;
};

using BoundsByType = std::map<const Memory::Reflection::TypeInfo*, Bounds>;

BoundsByType BoundTypes(const World& world) {
  BoundsByType types;
  for (Id id = 1; id <= world.model.LastId(); ++id) {
    const ModelObject& object = world.model[id];
    if (object.fate == Fate::kGone) continue;
    const Layout& layout = world.LayoutOf(id);
    const auto count = [&](TypeStats& stats, size_t padding) {
      ++stats.objects;
      stats.bytes += object.bytes;
      if (object.bytes + padding > world.tuning.pool_bytes / 4) ++stats.large_objects;
    };
    Bounds& bounds = types[layout.info];
    bounds.example = id;
    count(bounds.most, layout.alignment);
    if (object.fate == Fate::kMustLive) count(bounds.least, 0);
  }
  return types;
}

// What stays put has pools of its own, and strands all that is free in them. Nothing else strands
// any.
void CheckStrandedBytes(World& world, const std::vector<TypeStats>& real) {
  size_t held = 0;
  size_t held_in_place = 0;
  bool in_whole_pools = true;
  for (const TypeStats& stats : real) {
    held += stats.bytes + stats.stranded_bytes;
    if (!stats.move_rule.Moves()) held_in_place += stats.bytes + stats.stranded_bytes;
    in_whole_pools = in_whole_pools && (stats.move_rule.Moves() || stats.large_objects == 0);
    if (stats.move_rule.Moves() && !stats.is_array && stats.stranded_bytes != 0) {
      world.Fail(Oracle::kAccounting, "GetTypeStats says that a type which moves strands memory");
    }
  }
  // A Vector's storage shares its pools, whether or not its owner moves.
  for (Id id = 1; id <= world.model.LastId(); ++id) {
    const ModelObject& object = world.model[id];
    if (object.is_storage && object.fate != Fate::kGone &&
        RulesOf(object.type).shape == Shape::kVector) {
      in_whole_pools = false;
    }
  }
  if (held > world.collector.GetStats().committed_bytes ||
      (in_whole_pools && held_in_place % world.tuning.pool_bytes != 0)) {
    world.Fail(Oracle::kAccounting, "stranded_bytes is not what is free in the pools that stay");
  }
}

void CheckTypeStats(World& world) {
  const BoundsByType types = BoundTypes(world);
  const std::vector<TypeStats> real = world.collector.GetTypeStats();
  if (!std::ranges::is_sorted(real, std::greater(), &TypeStats::bytes) ||
      !std::ranges::all_of(real, [&](auto& stats) { return types.contains(stats.type); })) {
    world.Fail(Oracle::kAccounting, "GetTypeStats is out of order, or lists a type that is gone");
  }
  CheckStrandedBytes(world, real);
  // In the model's order, so that the same difference comes first on every run.
  for (Id id = 1; id <= world.model.LastId(); ++id) {
    const auto type =
        std::ranges::find(types, id, [](auto& entry) { return entry.second.example; });
    if (type == types.end()) continue;
    const auto listed = std::ranges::find(real, type->first, &TypeStats::type);
    if (!type->second.Admit(listed != real.end() ? *listed : TypeStats{})) {
      world.Fail(Oracle::kAccounting, "GetTypeStats miscounts the type of {}", world.Name(id));
    }
    // A type that is large in any pool stays put whatever its rule.
    const ModelObject& object = world.model[id];
    if (listed == real.end() || object.is_storage || object.bytes > kPoolBytes[0] / 4) continue;
    if (listed->is_array || listed->move_rule.Moves() != RulesOf(object.type).may_move) {
      world.Fail(Oracle::kAccounting, "GetTypeStats misdescribes the type of {}", world.Name(id));
    }
  }
}

bool IsOpenToReads([[maybe_unused]] Address address) {
#if MEMORY_ASAN
  return __asan_address_is_poisoned(reinterpret_cast<void*>(address)) == 0;
#else
  return false;
#endif
}

// Without the poison, AddressSanitizer would miss a user's stale raw pointer.
void CheckPoison(World& world) {
  for (Id id = 1; id <= world.model.LastId(); ++id) {
    for (const Address address : {world.trails[id].address, world.trails[id].former_address}) {
      const Memory::BlockInfo block = world.inspector.Describe(address);
      const bool vacant = block.state == BlockState::kFree || block.state == BlockState::kStub ||
                          (block.state == BlockState::kFailed && !block.is_array);
      if (vacant && address >= block.payload && IsOpenToReads(address)) {
        world.Fail(Oracle::kDangling, "a place that {} has left is not poisoned", world.Name(id));
      }
    }
  }
}

void CheckPausesAndOptions(World& world) {
  const Memory::Stats stats = world.collector.GetStats();
  const bool paused = stats.collections + stats.steps != 0;
  if (stats.last_pause > stats.max_pause || stats.max_pause > stats.total_pause ||
      (paused && stats.total_pause.count() == 0) || stats.lengthened_steps > stats.steps) {
    world.Fail(Oracle::kAccounting, "the statistics of pauses contradict each other");
  }
  if (world.collector.GetOptions().heap_limit != world.options.heap_limit) {
    world.Fail(Oracle::kAccounting, "GetOptions does not give what Configure was given");
  }
}

}  // namespace

bool DoCensus(World& world, const Operands& /*operands*/) {
  CheckTypeStats(world);
  CheckPoison(world);
  CheckPausesAndOptions(world);
  return true;
}

}  // namespace Models
