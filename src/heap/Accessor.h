#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "heap/Platform.h"
#include "heap/TypeTable.h"
#include "memory/Encoding.h"

namespace Memory::Internal {

using Detail::kGranule;
using Detail::kHeaderSize;
using Detail::Word;

// The first word of every block, and the only one that the collector owns.
//
//             63  62 61  60              20  19  18  17  16  15        0
//   object   | 0 | open |      serial      | F | E | P | C | type index |
//   gap      | 0 |   0  | next gap | size  |       0       |      0     |
//
//             63       57  56  55    44  43                              0
//   marker   | signature | K |  size   |     new address of the block     |
//
// open: one bit for even epochs and one for odd. Neither is closed. Both is for an old object with
// no pointers, which never needs opening.
// C: the colour of the last full cycle that scanned it. P: pinned. E: weak pointers have expired.
// F: its constructor threw. K: the stack has named this marker.
// Sizes and addresses are in granules. The signature's top bit is set and no other header's is,
// so a marker cannot be mistaken whatever the other fields hold.
class Accessor {
 public:
  static constexpr Word kColour = Word{1} << 16;
  static constexpr Word kPinned = Word{1} << 17;
  static constexpr Word kExpired = Word{1} << 18;
  static constexpr Word kFailed = Word{1} << 19;
  static constexpr Word kMaxSerial = (Word{1} << 41) - 1;
  static constexpr std::size_t kMaxMarkerSize = 0xFFF * kGranule;

  static constexpr Accessor Object(std::uint16_t type_index, Word flags) {
    return Accessor(type_index | flags);
  }
  // `next` is the offset in the pool of the next gap to allocate from, or zero.
  static constexpr Accessor Gap(std::size_t size, std::size_t next = 0) {
    return Accessor(size / kGranule << kGapSizeShift | next / kGranule << kNextGapShift);
  }
  static constexpr Accessor Marker(Address new_block, std::size_t size) {
    return Accessor(Detail::kMagicSignature | size / kGranule << kMarkerSizeShift |
                    new_block / kGranule);
  }

  static Accessor& At(Address block) { return *reinterpret_cast<Accessor*>(block); }
  static Accessor& OfPayload(const void* payload) {
    return At(reinterpret_cast<Address>(payload) - kHeaderSize);
  }

  // Any thread may set flags at any time, so reads and changes are atomic. A whole header is
  // written only where no other thread can be looking.
  [[nodiscard]] constexpr Word Bits() const {
    return std::is_constant_evaluated() ? bits_ : __atomic_load_n(&bits_, __ATOMIC_ACQUIRE);
  }
  [[nodiscard]] constexpr bool IsMarker() const {
    return (Bits() & Detail::kMagicSignatureMask) == Detail::kMagicSignature;
  }
  [[nodiscard]] constexpr bool IsGap() const { return !IsMarker() && TypeIndex() == 0; }
  [[nodiscard]] constexpr bool IsFailed() const { return !IsMarker() && Has(kFailed); }
  [[nodiscard]] constexpr bool IsObject() const {
    const Word bits = Bits();
    return (bits & (Detail::kMarkerBit | kFailed)) == 0 && static_cast<std::uint16_t>(bits) != 0;
  }

  [[nodiscard]] Address Begin() const { return reinterpret_cast<Address>(this); }
  [[nodiscard]] Address Payload() const { return Begin() + kHeaderSize; }
  [[nodiscard]] Address End() const { return Begin() + Size(); }
  [[nodiscard]] std::size_t Size() const {
    const Word bits = Bits();
    const auto type_index = static_cast<std::uint16_t>(bits);
    if ((bits & Detail::kMarkerBit) != 0) return MarkerSize();
    if (type_index == 0) return GapSize();
    const ManagedType& type = TypeTable::At(type_index);
    if (!type.is_array) return type.fixed_size;
    return type.fixed_size + Detail::RoundUp(Array().capacity * type.info->size, kGranule);
  }

  // For an object, failed or not.
  [[nodiscard]] constexpr std::uint16_t TypeIndex() const {
    return static_cast<std::uint16_t>(Bits());
  }
  [[nodiscard]] const ManagedType& Type() const { return TypeTable::At(TypeIndex()); }
  [[nodiscard]] constexpr bool Has(Word flag) const { return (Bits() & flag) != 0; }
  void Set(Word flags) { __atomic_fetch_or(&bits_, flags, __ATOMIC_RELEASE); }
  // Only while a cycle is marking, when every writer holds the heap's lock.
  void Change(Word cleared, Word set) {
    __atomic_store_n(&bits_, (Bits() & ~cleared) | set, __ATOMIC_RELEASE);
  }
  void Fail() {
    Set(kFailed);
    __atomic_fetch_and(&bits_, ~Detail::kOpenBits, __ATOMIC_RELEASE);
  }
  [[nodiscard]] constexpr Word Colour() const { return Bits() & kColour; }
  [[nodiscard]] constexpr Word Serial() const {
    return Bits() >> Detail::kSerialShift & kMaxSerial;
  }
  void SetSerial(Word serial) { Set(serial << Detail::kSerialShift); }

  // An object is treated as an array of one.
  [[nodiscard]] Detail::ArrayPrefix& Array() const {
    return *reinterpret_cast<Detail::ArrayPrefix*>(Payload());
  }
  [[nodiscard]] std::size_t Count() const { return Type().is_array ? Array().size : 1; }
  [[nodiscard]] void* Element(std::size_t index) const {
    const ManagedType& type = Type();
    return reinterpret_cast<void*>(
        type.is_array ? Begin() + type.fixed_size + index * type.info->size : Payload());
  }
  void Trace(Reflection::Tracer& tracer, std::size_t first, std::size_t count) const {
    if (Type().trace != nullptr) Type().trace(Element(first), count, tracer);
  }
  void Trace(Reflection::Tracer& tracer) const { Trace(tracer, 0, Count()); }

  // For a gap.
  [[nodiscard]] constexpr std::size_t GapSize() const {
    return (Bits() >> kGapSizeShift & 0xFFFF) * kGranule;
  }
  [[nodiscard]] constexpr std::size_t NextGap() const {
    return (Bits() >> kNextGapShift) * kGranule;
  }

  // For a marker.
  [[nodiscard]] constexpr std::size_t MarkerSize() const {
    return (Bits() >> kMarkerSizeShift & 0xFFF) * kGranule;
  }
  [[nodiscard]] constexpr Address NewBlock() const {
    return (Bits() & ((Word{1} << kMarkerSizeShift) - 1)) * kGranule;
  }
  [[nodiscard]] constexpr bool IsKept() const { return Has(kKept); }
  constexpr void Keep() { bits_ |= kKept; }
  // Also shortens the chain, so that the markers between can go.
  void Keep(const Accessor& object) {
    *this = Marker(object.Begin(), MarkerSize());
    Keep();
  }

  // This block, or the one at the end of its chain of markers.
  Accessor& Current() {
    Accessor* block = this;
    while (block->IsMarker()) block = &At(block->NewBlock());
    return *block;
  }

 private:
  static constexpr int kGapSizeShift = 20;
  static constexpr int kNextGapShift = 36;
  static constexpr int kMarkerSizeShift = 44;
  static constexpr Word kKept = Word{1} << 56;

  constexpr explicit Accessor(Word bits) : bits_(bits) {}

  Word bits_;
};

static_assert(sizeof(Accessor) == kHeaderSize);

// Every field only ever sets bits, so the fullest header of each kind bounds all the others.
static_assert((Detail::kMagicSignature & Detail::kMarkerBit) != 0);
static_assert((Detail::kMagicSignature & Detail::kOpenBits) == 0);
static_assert((Accessor::kMaxSerial << Detail::kSerialShift & Detail::kOpenBits) == 0);
static_assert(!Accessor::Object(0xFFFF, Accessor::kColour | Accessor::kPinned | Accessor::kExpired |
                                            Accessor::kFailed | Detail::kOpenBits |
                                            Accessor::kMaxSerial << Detail::kSerialShift)
                   .Has(Detail::kMarkerBit));
static_assert(!Accessor::Gap(0xFFFF * kGranule, 0xFFFF * kGranule)
                   .Has(Detail::kMarkerBit | Detail::kOpenBits));
static_assert([] {
  Accessor fullest = Accessor::Marker((Address{1} << 47) - kGranule, Accessor::kMaxMarkerSize);
  const bool kept_by_accident = fullest.IsKept();
  fullest.Keep();
  return fullest.IsMarker() && !kept_by_accident;
}());

}  // namespace Memory::Internal
