#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "memory/Function.h"
#include "memory/ScopedHeap.h"
#include "memory/Vector.h"

// Hooks for the test-bed. Programs that only use the collector need none of this.
namespace Memory {

// Takes the place of the OS and the clock in the handshake between threads, so that a test chooses
// the interleaving. No lock is held in Yield or Wait.
class Scheduler {
 public:
  // The calling thread is about to take one indivisible step of the handshake, or to resume
  // collecting beside other threads. Any other thread may run first.
  virtual void Yield() = 0;
  // The calling thread can do nothing until the next Notify. False says that its time ran out.
  virtual bool Wait(bool may_time_out) = 0;
  // Every waiting thread may look again. It must not switch threads.
  virtual void Notify() = 0;

 protected:
  ~Scheduler() = default;
};

// A tuned heap ignores MEMORY_STRESS and numbers its objects from one, so that runs repeat.
struct Tuning {
  std::size_t pool_bytes = 65536;  // A multiple of 8, from 256 to 65536.
  std::size_t worklist_limit = std::numeric_limits<std::size_t>::max();
  std::size_t slice_bytes = 256;  // Of a large array; a slice is at least one element.
  bool quarantine = false;        // Never reuse a gap, and reuse a pool as late as possible.
  bool keep_pages = false;        // Skip the system call that returns a pool's pages.
  Scheduler* scheduler = nullptr;
};

enum class Phase : std::uint8_t { kIdle, kRoots, kMark, kWeak, kDestroy, kSweep, kMove, kRelease };

// Which pools a cycle evacuates.
enum class MovePolicy : std::uint8_t {
  kNone,
  kSparse,    // Under half full: what a busy program's steps use.
  kThorough,  // Under seven eighths full: what Collect and an idle program's steps use.
  kAll,
};

enum class BlockState : std::uint8_t {
  kOutside,  // Not in a pool of this heap.
  kFree,
  kLive,
  kDead,  // Found unreachable, and not yet swept.
  kMarker,
  kFailed,  // Its constructor threw.
};

struct BlockInfo {
  BlockState state = BlockState::kOutside;
  std::uintptr_t payload = 0;  // Eight bytes past the header.
  std::size_t size = 0;        // Header included.
  std::uint64_t header = 0;
  std::uintptr_t moved_to = 0;                 // A marker's object, at the end of any chain.
  const Reflection::TypeInfo* type = nullptr;  // The element's type, for an array.
  bool is_array = false;
  bool large = false;
  bool pinned = false;
  bool old = false;  // It has outlived a sweep, so only a full cycle can free it.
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
  // The cycle is a full one if memory ran out for the list of opened objects.
  void StartYoungCycle();
  void StepWork(std::size_t units);
  void Collect(bool scan_stack, MovePolicy policy);
  [[nodiscard]] Phase GetPhase() const;
  [[nodiscard]] bool IsYoungCycle() const;  // The one under way, or else the last.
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
  [[nodiscard]] std::size_t CountMarkers() const;
  // The arena's slots that any heap holds, for pools, cells or worklists.
  static std::size_t SlotsInUse();

  // The stored bits: what the stack would hold for a local ObjectPtr.
  template <class T, class Storage>
  static std::uintptr_t Word(const BasePtr<T, Storage>& pointer) {
    return Detail::PointerAccess::StorageOf(pointer).Peek();
  }

  // The target (an array's first element) past any markers, with no barrier and no check.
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
    return Detail::AddressIn<T>(Detail::FollowMarkers(bits));
  }

  Internal::Collector& collector_;
};

}  // namespace Memory
