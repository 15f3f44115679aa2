#include "collector/profiling/Survey.h"

#include <algorithm>

namespace Memory::Internal {

std::vector<TypeStats> SurveyTypes(PoolManager& pools, bool objects_are_whole) {
  pools.Flush();
  std::vector<TypeStats> types;
  pools.ForEachPool([&](const Pool& pool) {
    pool.ForEachBlock([&](const Accessor& block) {
      if (!block.IsObject() || pools.IsDead(block)) return;
      // Each shared library may have its own index for a type.
      const TypeInfo& type = block.Type().info->Canonical();
      const std::size_t index = TypeTable::IndexOf(type, block.Type().is_array);
      if (index >= types.size()) types.resize(index + 1);
      TypeStats& entry = types[index];
      if (entry.objects++ == 0) {
        entry.type = &type;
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
