#include "collector/Survey.h"

#include <algorithm>

namespace Memory::Internal {

std::vector<TypeStats> SurveyTypes(PoolManager& pools) {
  pools.Flush();
  // An object under construction does not yet show where its virtual bases are.
  const bool objects_are_whole = Detail::thread_state.safe_points_off == 0;
  std::vector<TypeStats> types;
  pools.ForEachPool([&](const Pool& pool) {
    pool.ForEachBlock([&](const Accessor& block) {
      if (!block.IsObject() || pools.IsDead(block)) return;
      if (block.TypeIndex() >= types.size()) types.resize(block.TypeIndex() + 1);
      TypeStats& entry = types[block.TypeIndex()];
      if (entry.objects++ == 0) {
        entry.type = block.Type().info;
        entry.is_array = block.Type().is_array;
        entry.move_rule = entry.type->GetMoveRule(
            objects_are_whole && block.Count() != 0 ? block.Element(0) : nullptr);
      }
      entry.bytes += block.Size();
      if (pool.kind == PoolKind::kLarge) ++entry.large_objects;
    });
  });
  std::erase_if(types, [](const TypeStats& entry) { return entry.objects == 0; });
  std::ranges::sort(types, [](const TypeStats& left, const TypeStats& right) {
    return left.bytes != right.bytes ? left.bytes > right.bytes
                                     : left.type->name < right.type->name;
  });
  return types;
}

}  // namespace Memory::Internal
