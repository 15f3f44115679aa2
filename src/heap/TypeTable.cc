#include "heap/TypeTable.h"

#include <algorithm>
#include <mutex>

#include "heap/Platform.h"

namespace Memory::Internal {
namespace {

constinit std::mutex registration_mutex;
constinit std::size_t type_count = 1;

Space SpaceFor(const TypeInfo& info) {
  const bool has_destructor = info.destructor != nullptr;
  if (info.GetMoveRule().Moves()) {
    return has_destructor ? Space::kMovableWithDestructor : Space::kMovable;
  }
  return has_destructor ? Space::kFixedWithDestructor : Space::kFixed;
}

}  // namespace

constinit ManagedType TypeTable::types[kCapacity] = {};

std::uint16_t TypeTable::IndexOf(const TypeInfo& info, bool is_array) {
  std::atomic<Detail::AllocationKey>& key =
      is_array ? info.cache->array_key : info.cache->object_key;
  if (key.load(std::memory_order_acquire) == 0) [[unlikely]] {
    static_cast<void>(info.Canonical());  // Keeps its shared library loaded.
    const std::lock_guard lock(registration_mutex);
    if (key.load(std::memory_order_relaxed) == 0) {
      if (type_count == kCapacity) Fatal({"a program can allocate 65535 managed types at most."});
      const std::size_t payload = is_array ? Detail::ElementsOffset(info.alignment)
                                           : Detail::RoundUp(info.size, Detail::kGranule);
      const Space space = SpaceFor(info);
      types[type_count] = {
          .info = &info,
          .trace = info.trace,
          .fixed_size = Detail::kHeaderSize + payload,
          .alignment = static_cast<std::uint32_t>(std::max(info.alignment, Detail::kGranule)),
          .is_array = is_array,
          .holds_pointers = info.traits.holds_pointers,
          .space = space};
      key.store(static_cast<Detail::AllocationKey>(Internal::IndexOf(space) << Detail::kSpaceShift |
                                                   type_count++),
                std::memory_order_release);
    }
  }
  return static_cast<std::uint16_t>(key.load(std::memory_order_relaxed));
}

}  // namespace Memory::Internal
