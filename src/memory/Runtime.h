#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>

#include "memory/Build.h"
#include "memory/Encoding.h"
#include "memory/ThisThread.h"
#include "reflection/Slot.h"
#include "reflection/TypeInfo.h"

// Everything that inline code asks of the collector.
namespace Memory::Detail {

using Reflection::BlockKind;
using Reflection::Slot;
using Reflection::TypeInfo;

// A type's index in the low half and its space in the high half; zero before its first use.
using AllocationKey = std::uint32_t;
inline constexpr int kSpaceShift = 16;

// The checked build searches a moved object for its old address, so the bytes that a constructor
// leaves alone must not hold the pointers of the block's last user.
inline void EraseResidue([[maybe_unused]] std::uintptr_t block, [[maybe_unused]] std::size_t size) {
#if MEMORY_CHECKED
  __builtin_memset(reinterpret_cast<void*>(block), 0, size);
  asm volatile("" ::: "memory");  // Or g++ drops stores that come before a constructor.
#endif
}

// What shows the heap that a Vector belongs to: the one that it lies in, or else that of its
// storage, or else the one that it was made in, which an empty Vector's pointer names.
struct VectorHome {
  const void* vector;
  Word storage;
};

// Allocation. These give null when memory has run out.
void* AllocateObject(const TypeInfo& type, BlockKind kind);
Slot AllocateArray(const TypeInfo& element, std::size_t capacity);
Slot AllocateStorage(const TypeInfo& element, std::size_t capacity, VectorHome home);
bool IsInAnotherHeap(Word storage, VectorHome home) noexcept;
Word EmptyStorageAt(VectorHome home) noexcept;
void AbandonBlock(void* payload) noexcept;  // Its constructor did not return.
[[gnu::cold]] bool GrowPutOffCalls() noexcept;
[[gnu::cold]] void AbandonCallsAbove(unsigned depth) noexcept;
[[noreturn]] void CallOutOfMemoryHandler();

#ifdef __cpp_exceptions
[[noreturn]] inline void OutOfMemory() { throw std::bad_alloc(); }
#else
inline namespace WithoutExceptions {
[[noreturn]] inline void OutOfMemory() { CallOutOfMemoryHandler(); }
}  // namespace WithoutExceptions
#endif

// The barriers' slow paths.
void RecordStore(Slot& slot) noexcept;
Word AccessObject(Word bits) noexcept;
// Get() of a pointer to void, null or not: an array's elements, or else the subobject.
void* AccessErased(Word bits) noexcept;

// These take a pointer that has a target.
[[gnu::cold]] Word FollowStubs(Word bits) noexcept;
Word FindFarPayload(Word bits) noexcept;
[[gnu::cold]] void CheckSeen(const Slot& slot, std::string_view target_type) noexcept;
[[gnu::cold]] std::uint64_t StampForCopy(const Slot& slot) noexcept;

[[noreturn]] void ReportBadIndex(std::size_t index, std::size_t size) noexcept;
[[noreturn]] void ReportEmptyFunction() noexcept;

[[gnu::cold]] void ReachSafePoint() noexcept;

// The same pointer past any stubs, or as a dead pointer if its constructor failed.
Slot Refresh(Slot slot) noexcept;
std::uint64_t LookUpIdentity(Word bits) noexcept;
bool NameOneObject(Word left, Word right) noexcept;
Slot CastPointer(Slot slot, const TypeInfo& wanted) noexcept;
Slot PointerTo(const void* subobject) noexcept;
void ExpireObject(Word bits) noexcept;

// Roots, pins and weak pointers keep their target in a cell that the collector can find.
enum class CellKind : std::uint8_t { kRoot, kPin, kWeak };

struct Cell {
  // A thread that has not joined may move or test its pointer while a collection rewrites the cell.
  [[nodiscard]] Word Bits() const { return bits.load(std::memory_order_relaxed); }
  void Set(Word value) { bits.store(value, std::memory_order_relaxed); }

  std::atomic<Word> bits;
#if MEMORY_CHECKED
  std::atomic<const void*> holder;  // The RootPtr or PinnedPtr itself.
#endif
};

// Stores `bits` in `cell` or in a new cell that replaces it. Null when memory has run out.
Cell* AssignCell(Cell* cell, CellKind kind, Word bits) noexcept;
Cell* CopyCell(Cell* cell, CellKind kind, const Cell* original) noexcept;
void ReleaseCell(Cell* cell) noexcept;
Slot ReadRoot(const Cell* cell) noexcept;
Slot LockWeak(const Cell* cell) noexcept;
bool IsExpired(const Cell* cell) noexcept;

}  // namespace Memory::Detail
