#pragma once

#include <cstddef>
#include <cstdint>

// The bit layouts that the inline fast paths share with the collector.
namespace Memory::Detail {

using Word = std::uint64_t;

inline constexpr std::size_t kGranule = 8;
inline constexpr std::size_t kHeaderSize = 8;
inline constexpr std::size_t kMaxAlignment = 4096;
inline constexpr std::size_t kCardSize = 64;  // The write barrier's unit.

constexpr std::size_t RoundUp(std::size_t size, std::size_t unit) {
  return (size + unit - 1) & ~(unit - 1);
}

// A pointer:
//
//            63  62   55 54    48 47                    0
//   live   | 0 |   tag  | offset |   subobject address   |
//   dead   | 1 |               identity                  |   reads as null
//
// tag: a copy of the one in the object's header, which differs when the memory is reused.
// offset: granules back to the object's start, rounded up.
// Zero is null, so a pointer has a target exactly when it is positive as a signed number.
inline constexpr int kOffsetShift = 48;
inline constexpr int kTagShift = 55;
inline constexpr Word kAddressMask = (Word{1} << kOffsetShift) - 1;
inline constexpr Word kFarOffset = 0x7F;  // Too far to store: ask the pool for the start.
inline constexpr Word kOffsetMask = kFarOffset << kOffsetShift;
inline constexpr Word kTagMask = Word{0xFF} << kTagShift;
inline constexpr Word kDeadBit = Word{1} << 63;

// No pointer into a block of this size has a far offset.
inline constexpr std::size_t kLargestNearBlock = kFarOffset * kGranule;

constexpr bool HasTarget(Word bits) { return static_cast<std::int64_t>(bits) > 0; }
constexpr Word AddressOf(Word bits) { return bits & kAddressMask; }
constexpr Word OffsetOf(Word bits) { return bits >> kOffsetShift & kFarOffset; }
constexpr Word TagOf(Word bits_or_header) { return bits_or_header & kTagMask; }

// For a pointer whose offset is not far.
constexpr Word PayloadOf(Word bits) {
  return RoundUp(AddressOf(bits), kGranule) - OffsetOf(bits) * kGranule;
}

// A pointer to the subobject at `address` of the object at `payload`.
constexpr Word PointerBits(Word tag, Word payload, Word address) {
  const Word offset = RoundUp(address - payload, kGranule) / kGranule;
  return tag | (offset < kFarOffset ? offset : kFarOffset) << kOffsetShift | address;
}

// Any thread may set a header's flags.
inline Word HeaderBefore(Word payload) {
  return __atomic_load_n(reinterpret_cast<const Word*>(payload - kHeaderSize), __ATOMIC_RELAXED);
}

// The parts of a header that inline code reads; heap/Accessor.h draws the whole word. The tag is
// where a pointer has it, and the flags are where a pointer to an object's start has zeros.
inline constexpr int kSerialShift = 18;
inline constexpr Word kSerialsPerEra = Word{1} << 32;
inline constexpr Word kUnloggedBit = Word{1} << 52;
inline constexpr Word kFailedBit = Word{1} << 53;
inline constexpr Word kObjectBit = Word{1} << 54;
inline constexpr Word kStubBit = Word{1} << 63;
// What every access compares. The access barrier adds kUnloggedBit.
inline constexpr Word kAccessBits = kStubBit | kTagMask | kObjectBit | kFailedBit;

// A moved block's header starts with this. No other header has the top bit set.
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
