#pragma once

#include <cstddef>
#include <cstdint>

// The bit layouts that the inline fast paths share with the collector.
namespace Memory::Detail {

using Word = std::uint64_t;

inline constexpr std::size_t kGranule = 8;
inline constexpr std::size_t kHeaderSize = 8;
inline constexpr std::size_t kMaxAlignment = 4096;

constexpr std::size_t RoundUp(std::size_t size, std::size_t unit) {
  return (size + unit - 1) & ~(unit - 1);
}

// A pointer:
//
//            63   62       48 47                    0
//   live   | 0 |   offset    |   subobject address   |   offset: bytes back to the object's start
//   dead   | 1 |               identity              |   reads as null
//
// Zero is null, so a pointer has a target exactly when it is positive as a signed number.
inline constexpr int kOffsetShift = 48;
inline constexpr Word kAddressMask = (Word{1} << kOffsetShift) - 1;
inline constexpr Word kDeadBit = Word{1} << 63;
inline constexpr Word kFarOffset = 0x7FFF;  // Too far to store: ask the pool for the start.

constexpr bool HasTarget(Word bits) { return static_cast<std::int64_t>(bits) > 0; }
constexpr Word OffsetOf(Word bits) { return bits >> kOffsetShift; }

// The same object, named by its subobject at `address`.
constexpr Word WithAddress(Word bits, Word address) {
  const Word offset = OffsetOf(bits) + address - (bits & kAddressMask);
  const bool far = OffsetOf(bits) == kFarOffset || offset >= kFarOffset;
  return (far ? kFarOffset : offset) << kOffsetShift | address;
}

// Any thread may set a header's flags. One that sees an object open also sees what opening it
// wrote.
inline Word HeaderBefore(Word payload) {
  return __atomic_load_n(reinterpret_cast<const Word*>(payload - kHeaderSize), __ATOMIC_ACQUIRE);
}

// The parts of a header that inline code reads; heap/Accessor.h draws the whole word.
inline constexpr int kSerialShift = 20;
inline constexpr Word kMarkerBit = Word{1} << 63;
inline constexpr Word kOpenBits = Word{3} << 61;

// A moved block's header starts with this. No other header has the top bit set, and it is never
// open.
inline constexpr Word kMagicSignature = Word{0x4D} << 57;
inline constexpr Word kMagicSignatureMask = Word{0x7F} << 57;

// The start of an array's payload. The elements follow, at their own alignment.
struct ArrayPrefix {
  std::size_t size;  // Constructed elements.
  std::size_t capacity;
};

constexpr std::size_t ElementsOffset(std::size_t alignment) {
  return RoundUp(sizeof(ArrayPrefix), alignment);
}

}  // namespace Memory::Detail
