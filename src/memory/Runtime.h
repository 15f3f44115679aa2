#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>

#include "memory/Build.h"
#include "memory/Encoding.h"
#include "reflection/Slot.h"
#include "reflection/TypeInfo.h"

// Everything that inline code asks of the collector.
namespace Memory::Detail {

using Reflection::Slot;
using Reflection::TypeInfo;

// Free memory that one thread fills by bumping `cursor`.
struct Region {
  std::uintptr_t cursor = 0;
  std::uintptr_t limit = 0;
  std::size_t objects = 0;  // Placed here and not yet added to the pool's count.
  std::uintptr_t start = 0;
};

// Objects are kept apart by whether they move and whether they have a destructor. Space 0 is
// always full, so a type's first allocation takes the slow path with no test of its own.
inline constexpr std::size_t kSpaceCount = 5;

// A type's index in the low half and its space in the high half; zero before its first use.
using AllocationKey = std::uint32_t;
inline constexpr int kSpaceShift = 16;

struct ThreadState {
  Region regions[kSpaceCount];
  Word birth_bits = 0;  // The header flags of a new object.
  std::size_t largest_small_block = 0;
  // An access is free when the mask is zero, and fast when the masked header is as expected.
  // No header matches these defaults, so a thread with no heap is caught by the slow path.
  Word barrier_mask = ~Word{0};
  Word barrier_expected = ~Word{0};
  std::uint64_t epoch = 0;
  unsigned safe_points_off = 0;
};

// The names differ between the builds, so that mixing them fails at link time.
#if MEMORY_CHECKED
inline namespace LibraryBuiltWithMemoryChecked1 {
#else
inline namespace LibraryBuiltWithMemoryChecked0 {
#endif
[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState thread_state;
extern const char kBuild;
}  // namespace
[[gnu::used, gnu::retain]] static const char* const kRequiredBuild = &kBuild;

// Puts off safe points while a managed object is half built, half moved or half destroyed.
class NoSafePoints {
 public:
  NoSafePoints() { ++thread_state.safe_points_off; }
  ~NoSafePoints() { --thread_state.safe_points_off; }
  NoSafePoints(const NoSafePoints&) = delete;
  NoSafePoints& operator=(const NoSafePoints&) = delete;
};

// The checked build searches a moved object for its old address, so the bytes that a constructor
// leaves alone must not hold the pointers of the block's last user.
inline void EraseResidue([[maybe_unused]] std::uintptr_t block, [[maybe_unused]] std::size_t size) {
#if MEMORY_CHECKED
  __builtin_memset(reinterpret_cast<void*>(block), 0, size);
  asm volatile("" ::: "memory");  // Or g++ drops stores that come before a constructor.
#endif
}

// Allocation. These give the payload's address, or null when memory has run out.
void* AllocateObject(const TypeInfo& type);
ArrayPrefix* AllocateArray(const TypeInfo& element, std::size_t capacity);
void AbandonBlock(void* payload) noexcept;  // Its constructor threw.
[[noreturn]] void CallOutOfMemoryHandler();

#ifdef __cpp_exceptions
[[noreturn]] inline void OutOfMemory() { throw std::bad_alloc(); }
#else
inline namespace WithoutExceptions {
[[noreturn]] inline void OutOfMemory() { CallOutOfMemoryHandler(); }
}  // namespace WithoutExceptions
#endif

// The barriers' slow paths. Each takes a pointer that has a target.
[[gnu::cold]] Word FollowMarkers(Word bits) noexcept;
[[gnu::cold]] Word OpenObject(Word bits) noexcept;
[[gnu::cold]] void OpenElement(ArrayPrefix* array, std::size_t index) noexcept;
[[gnu::cold]] void CheckSeen(const Slot& slot, std::string_view target_type) noexcept;

// Stops the program if a closure holds the address of a managed object that is no longer there.
void CheckCaptures(const void* closure, std::size_t size) noexcept;
[[noreturn]] void ReportBadIndex(std::size_t index, std::size_t size) noexcept;
[[noreturn]] void ReportEmptyFunction() noexcept;

// The same pointer past any markers, or as a dead pointer if its target has died.
Slot Refresh(Slot slot) noexcept;
std::uint64_t LookUpIdentity(Word bits) noexcept;
bool NameOneObject(Word left, Word right) noexcept;
Slot CastPointer(Slot slot, const TypeInfo& wanted) noexcept;
Slot PointerTo(const void* subobject) noexcept;
void ExpireObject(Word bits) noexcept;

// Roots, pins and weak pointers keep their target in a cell that the collector can find.
enum class CellKind : std::uint8_t { kRoot, kPin, kWeak };

struct Cell {
  Word bits;
#if MEMORY_CHECKED
  const void* holder;  // The RootPtr or PinnedPtr itself.
#endif
};

// Stores `bits` in `cell` or in a new cell that replaces it. Null when memory has run out.
Cell* AssignCell(Cell* cell, CellKind kind, Word bits) noexcept;
void ReleaseCell(Cell* cell) noexcept;
Slot ReadRoot(Cell* cell) noexcept;
Slot LockWeak(Cell* cell) noexcept;
bool IsExpired(Cell* cell) noexcept;

}  // namespace Memory::Detail
