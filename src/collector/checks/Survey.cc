#include "collector/checks/Survey.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "collector/state/OwnedStorage.h"

namespace Memory::Internal {
namespace {

class Survey {
 public:
  Survey(Heap& heap, bool objects_are_whole) : heap_(heap), objects_are_whole_(objects_are_whole) {}

  std::vector<TypeStats> Run() {
    heap_.pools.Flush();
    if (objects_are_whole_)
      heap_.pools.ForEachPool([&](const Pool& pool) { FindMovableStorage(pool); });
    heap_.pools.ForEachPool([&](const Pool& pool) { Count(pool); });
    std::vector<TypeStats> types;
    types.reserve(entries_.size());
    for (const auto& entry : entries_) types.push_back(entry.second);
    std::ranges::sort(types, [](const TypeStats& left, const TypeStats& right) {
      if (left.bytes != right.bytes) return left.bytes > right.bytes;
      return std::pair(left.type->name, left.is_array) <
             std::pair(right.type->name, right.is_array);
    });
    return types;
  }

 private:
  template <class Visit>
  void ForEachLiving(const Pool& pool, const Visit& visit) const {
    pool.ForEachBlock([&](const Accessor& block) {
      if (block.IsObject() && !heap_.epoch.IsDead(block)) visit(block);
    });
  }

  void FindMovableStorage(const Pool& pool) {
    if (pool.space.mobility != Mobility::kMovable) return;
    ForEachLiving(pool, [&](const Accessor& owner) {
      if (!CanMove(owner)) return;
      OwnedStorage::ForEach(
          owner, [&](const Slot& slot) { movable_storage_.insert(&BlockOf(slot.bits).Current()); });
    });
  }

  [[nodiscard]] Reflection::MoveRule RuleFor(const Accessor& block, const TypeInfo& type) const {
    void* const instance = objects_are_whole_ && block.Count() != 0 ? block.Element(0) : nullptr;
    if (block.Type().kind == BlockKind::kStorage) {
      const Reflection::MoveRule rule = GetRuleAsPart(type, instance);
      if (!rule.Moves() || movable_storage_.contains(&block)) return rule;
      return {.reason = Reflection::StayReason::kOwnerStaysPut, .culprit = &type};
    }
    if (block.Type().kind != BlockKind::kClosure) return type.GetMoveRule(instance);
    return {.reason = Reflection::StayReason::kNotDeclaredMovable, .culprit = &type};
  }

  // Each shared library may have its own TypeInfo for a type.
  TypeStats& EntryOf(const Accessor& block) {
    return entries_[{&block.Type().info->Canonical(), block.Type().is_array}];
  }

  [[nodiscard]] bool StaysPut(const Accessor& block) {
    if (block.Type().kind == BlockKind::kStorage) return !movable_storage_.contains(&block);
    return block.Type().space.mobility == Mobility::kFixed || !EntryOf(block).move_rule.Moves();
  }

  // A pool's free memory is shared, by size, among the blocks that keep it from being emptied.
  void Count(const Pool& pool) {
    std::size_t used = 0;
    std::size_t staying = 0;
    ForEachLiving(pool, [&](const Accessor& block) {
      TypeStats& entry = EntryOf(block);
      if (entry.objects++ == 0 || (!entry.move_rule.Moves() && movable_storage_.contains(&block))) {
        entry.type = &block.Type().info->Canonical();
        entry.is_array = block.Type().is_array;
        entry.move_rule = RuleFor(block, *entry.type);
      }
      entry.bytes += block.Size();
      if (pool.kind == PoolKind::kLarge) ++entry.large_objects;
      used += block.Size();
      if (StaysPut(block)) staying += block.Size();
    });
    const std::size_t free = pool.end - pool.begin - used;
    if (staying == 0 || free == 0) return;
    std::size_t counted = 0;
    ForEachLiving(pool, [&](const Accessor& block) {
      if (!StaysPut(block)) return;
      const std::size_t before = std::exchange(counted, counted + block.Size());
      EntryOf(block).stranded_bytes += free * counted / staying - free * before / staying;
    });
  }

  Heap& heap_;
  const bool objects_are_whole_;
  std::unordered_set<const Accessor*> movable_storage_;
  std::map<std::pair<const TypeInfo*, bool>, TypeStats> entries_;
};

}  // namespace

std::vector<TypeStats> SurveyTypes(Heap& heap, bool objects_are_whole) {
  heap.lock.AssertWorldStopped();
  return Survey(heap, objects_are_whole).Run();
}

}  // namespace Memory::Internal
