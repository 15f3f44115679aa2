#include "heap/TypeTable.h"

#include <algorithm>
#include <mutex>

#include "heap/Platform.h"
#include "reflection/Moving.h"

namespace Memory::Internal {
namespace {

constinit std::mutex registration_mutex;
constinit std::size_t type_count = 1;

Mobility MobilityOf(const TypeInfo& info, BlockKind kind) {
  if (kind == BlockKind::kStorage) {
    return GetRuleAsPart(info, nullptr).Moves() ? Mobility::kWithOwner : Mobility::kFixed;
  }
  const bool moves = kind != BlockKind::kClosure && info.GetMoveRule().Moves();
  return moves ? Mobility::kMovable : Mobility::kFixed;
}

Upkeep UpkeepOf(const TypeInfo& info) {
  if (info.traits.is_holder) return Upkeep::kHolder;
  return info.destructor != nullptr ? Upkeep::kDestructor : Upkeep::kNone;
}

ManagedType Describe(const TypeInfo& info, BlockKind kind) {
  const bool is_array = kind == BlockKind::kArray || kind == BlockKind::kStorage;
  const std::size_t payload = is_array ? Detail::ElementsOffset(info.alignment)
                                       : Detail::RoundUp(info.size, Detail::kGranule);
  return {.info = &info,
          .trace = info.trace,
          .fixed_size = Detail::kHeaderSize + payload,
          .alignment = static_cast<std::uint16_t>(std::max(info.alignment, Detail::kGranule)),
          .kind = kind,
          .is_array = is_array,
          .holds_pointers = info.traits.holds_pointers,
          .space = {MobilityOf(info, kind), UpkeepOf(info)},
          .era = 0,
          .next_era = 0};
}

}  // namespace

constinit ManagedType TypeTable::types[kCapacity] = {};

std::uint16_t TypeTable::Add(const ManagedType& type) {
  if (type_count == kCapacity) Fatal({"a program can allocate 65535 managed types at most."});
  types[type_count] = type;
  return static_cast<std::uint16_t>(type_count++);
}

std::uint16_t TypeTable::IndexOf(const TypeInfo& info, BlockKind kind) {
  std::atomic<Detail::AllocationKey>& key = info.cache->keys[static_cast<int>(kind)];
  if (key.load(std::memory_order_acquire) == 0) [[unlikely]] {
    static_cast<void>(info.Canonical());  // Keeps its shared library loaded.
    const std::lock_guard lock(registration_mutex);
    if (key.load(std::memory_order_relaxed) == 0) {
      const ManagedType type = Describe(info, kind);
      key.store(
          static_cast<Detail::AllocationKey>(type.space.Index() << Detail::kSpaceShift | Add(type)),
          std::memory_order_release);
    }
  }
  return static_cast<std::uint16_t>(key.load(std::memory_order_relaxed));
}

std::uint16_t TypeTable::IndexInEra(std::uint16_t index, std::uint16_t era) {
  const std::lock_guard lock(registration_mutex);
  for (std::uint16_t at = index; at != 0; at = types[at].next_era) {
    if (types[at].era == era) return at;
  }
  ManagedType later = types[index];
  later.era = era;
  return types[index].next_era = Add(later);
}

}  // namespace Memory::Internal
