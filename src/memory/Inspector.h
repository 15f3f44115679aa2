#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "memory/Function.h"
#include "memory/ScopedHeap.h"
#include "memory/Tuning.h"
#include "memory/Vector.h"

// Hooks for the test-bed. Programs that only use the collector need none of this.
namespace Memory {

enum class BlockState : std::uint8_t {
  kOutside,  // Not in a pool of this heap.
  kFree,
  kLive,
  kDead,  // Found unreachable, and not yet swept.
  kStub,
  kFailed,  // Its constructor threw.
};

struct BlockInfo {
  BlockState state = BlockState::kOutside;
  std::uintptr_t payload = 0;  // Eight bytes past the header.
  std::size_t size = 0;        // Header included.
  std::uint64_t header = 0;
  std::uintptr_t moved_to = 0;                 // A stub's object, at the end of any chain.
  const Reflection::TypeInfo* type = nullptr;  // The element's type, for an array.
  bool is_array = false;
  bool large = false;
  bool pinned = false;  // By a pin made since its last sweep, or for the moves of the last cycle.
  bool old = false;     // It has outlived a sweep, so only a full cycle can free it.
};

class Inspector {
 public:
  explicit Inspector(ScopedHeap& heap) : collector_(*heap.collector_) {}

  // From now on these words stand for the calling thread's stack. They are read afresh at each safe
  // point.
  void SetStack(std::span<const std::uintptr_t> words);

  // Safe points that count work, not time. StartCycle does nothing in mid-cycle; StepWork does
  // nothing between cycles, and stops early at the end of a phase.
  void StartCycle(MovePolicy policy);
  void StartYoungCycle();
  void StepWork(std::size_t units);
  void Collect(bool scan_stack, MovePolicy policy);
  [[nodiscard]] Phase GetPhase() const;
  [[nodiscard]] bool IsYoungCycle() const;  // The one under way, or else the last.
  // Whether the latest young cycle kept every object that was stored in a container, because it had
  // too many holders to trace.
  [[nodiscard]] bool KeptRememberedTargets() const;
  [[nodiscard]] std::uint64_t WorkDone() const;

  // Fails the nth internal allocation from now (pool, cell table, worklist, scratch list), and
  // perhaps all later ones. Zero ends the failures.
  void FailAllocation(std::uint64_t nth, bool from_then_on);
  [[nodiscard]] std::uint64_t FailedAllocations() const;

  // Bytes left in the region where the next T, or array of T, would go.
  template <class T>
  [[nodiscard]] std::size_t RoomLeft() const {
    return RoomLeft(Reflection::GetTypeInfo<T>());
  }
  [[nodiscard]] std::size_t RoomLeft(const Reflection::TypeInfo& type) const;

  // The block that holds `address`, which may be any number.
  [[nodiscard]] BlockInfo Describe(std::uintptr_t address) const;
  [[nodiscard]] std::size_t CountStubs() const;
  // The arena's chunks that any heap holds, for pools, cells or worklists.
  static std::size_t ChunksInUse();

  // The stored bits: what the stack would hold for a local ObjectPtr.
  template <class T, class Storage>
  static std::uintptr_t Word(const BasePtr<T, Storage>& pointer) {
    return Detail::PointerAccess::StorageOf(pointer).Peek();
  }

  // The target (an array's first element) past any stubs, with no barrier and no check.
  template <class T, class Storage>
  static std::remove_extent_t<T>* Peek(const BasePtr<T, Storage>& pointer) {
    const Detail::Word bits = Word(pointer);
    if (!Detail::HasTarget(bits)) return nullptr;
    if constexpr (std::is_unbounded_array_v<T>) {
      return Detail::ElementsOf<std::remove_extent_t<T>>(Follow<Detail::ArrayPrefix>(bits));
    } else {
      return Follow<T>(bits);
    }
  }

  template <class T>
  static const ObjectPtr<T[]>& StorageOf(const Vector<T>& vector) {
    return vector.storage_;
  }
  template <class Signature>
  static const ObjectPtr<std::byte>& ClosureOf(const Function<Signature>& function) {
    return function.closure_;
  }

 private:
  template <class T>
  static T* Follow(Detail::Word bits) {
    return Detail::AddressIn<T>(Detail::FollowStubs(bits));
  }

  Internal::Collector& collector_;
};

}  // namespace Memory
