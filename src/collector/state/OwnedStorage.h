#pragma once

#include <cstddef>

#include "collector/state/Pointers.h"
#include "reflection/Moving.h"

namespace Memory::Internal {

// Whether a block in a small pool could move, leaving pins and any owner aside.
inline bool CanMove(const Accessor& block) {
  return block.Type().space.mobility != Mobility::kFixed &&
         Arena::ChunkOf(block.Begin()).kind == PoolKind::kSmall &&
         (block.Count() == 0 || Reflection::MoveKindOf(*block.Type().info, block.Element(0)) !=
                                    Reflection::MoveKind::kStaysPut);
}

// The storage that may move because `owner` may: that of the Vectors in its own block, and in such
// storage in turn. `visit(slot)` may move the storage. This cannot be split, so it stops where the
// nesting is very deep or very wide, and the rest stays put.
class OwnedStorage {
 public:
  template <class Visit>
  static void ForEach(const Accessor& owner, const Visit& visit) {
    OwnedStorage().Walk(owner, 0, visit);
  }

 private:
  static constexpr std::size_t kMostDepth = 8;
  static constexpr std::size_t kMostBlocks = 4096;

  template <class Visit>
  void Walk(const Accessor& owner, std::size_t depth, const Visit& visit) {
    if (!owner.Type().info->traits.owns_storage || depth == kMostDepth) return;
    const AddressRange inside{owner.Begin(), owner.End()};
    SlotVisitor finder([&](Slot& slot) {
      if (!inside.Contains(reinterpret_cast<Address>(&slot)) || OffsetOf(slot.bits) != 0 ||
          blocks_ == kMostBlocks) {
        return;
      }
      const Accessor& target = BlockOf(slot.bits).Current();
      if (!target.IsObject() || target.Type().kind != BlockKind::kStorage || !CanMove(target))
        return;
      ++blocks_;
      visit(slot);
      Walk(BlockOf(slot.bits).Current(), depth + 1, visit);
    });
    owner.Trace(finder);
    finder.Flush();
  }

  std::size_t blocks_ = 0;
};

}  // namespace Memory::Internal
