#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/Platform.h"
#include "heap/TypeTable.h"
#include "memory/Encoding.h"

namespace Memory::Internal {

using Detail::kGranule;
using Detail::kHeaderSize;
using Detail::Word;

// The first word of every block, and the only one that the collector owns.
//
//             63  62                      21   20  19  18  17  16  15        0
//   object   | 0 |          serial          |  0 | F | E | P | C | type index |
//   gap      | 0 |  next gap  |    size     |          0         |      0     |
//
//             63       57  56  55    44  43                                  0
//   marker   | signature | K |  size   |         new address of the block     |
//
// C: the colour of the last cycle that scanned it. P: pinned. E: weak pointers have expired.
// F: its constructor threw. K: the stack named this marker when the last cycle began.
// Sizes and addresses are in granules. The signature's top bit is set and no other header's is,
// so a marker cannot be mistaken whatever the other fields hold.
class Accessor {
 public:
  static constexpr Word kColour = Word{1} << 16;
  static constexpr Word kPinned = Word{1} << 17;
  static constexpr Word kExpired = Word{1} << 18;
  static constexpr Word kFailed = Word{1} << 19;
  static constexpr Word kMaxSerial = (Word{1} << 42) - 1;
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

  [[nodiscard]] constexpr Word Bits() const { return bits_; }
  [[nodiscard]] constexpr bool IsMarker() const {
    return (bits_ & Detail::kMagicSignatureMask) == Detail::kMagicSignature;
  }
  [[nodiscard]] constexpr bool IsGap() const { return !IsMarker() && TypeIndex() == 0; }
  [[nodiscard]] constexpr bool IsFailed() const { return !IsMarker() && Has(kFailed); }
  [[nodiscard]] constexpr bool IsObject() const {
    return (bits_ & (Detail::kMarkerBit | kFailed)) == 0 && TypeIndex() != 0;
  }

  [[nodiscard]] Address Begin() const { return reinterpret_cast<Address>(this); }
  [[nodiscard]] Address Payload() const { return Begin() + kHeaderSize; }
  [[nodiscard]] Address End() const { return Begin() + Size(); }
  [[nodiscard]] std::size_t Size() const {
    if (IsMarker()) return MarkerSize();
    if (TypeIndex() == 0) return GapSize();
    const ManagedType& type = Type();
    if (!type.is_array) return type.fixed_size;
    return type.fixed_size + Detail::RoundUp(Array().capacity * type.info->size, kGranule);
  }

  // For an object, failed or not.
  [[nodiscard]] constexpr std::uint16_t TypeIndex() const {
    return static_cast<std::uint16_t>(bits_);
  }
  [[nodiscard]] const ManagedType& Type() const { return TypeTable::At(TypeIndex()); }
  [[nodiscard]] constexpr bool Has(Word flag) const { return (bits_ & flag) != 0; }
  constexpr void Set(Word flag) { bits_ |= flag; }
  [[nodiscard]] constexpr Word Colour() const { return bits_ & kColour; }
  // Pins are set afresh after each marking.
  constexpr void SetScanned(Word colour) { bits_ = (bits_ & ~(kColour | kPinned)) | colour; }
  [[nodiscard]] constexpr Word Serial() const { return bits_ >> Detail::kSerialShift; }
  constexpr void SetSerial(Word serial) { bits_ |= serial << Detail::kSerialShift; }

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
    return (bits_ >> kGapSizeShift & 0xFFFF) * kGranule;
  }
  [[nodiscard]] constexpr std::size_t NextGap() const {
    return (bits_ >> kNextGapShift) * kGranule;
  }

  // For a marker.
  [[nodiscard]] constexpr std::size_t MarkerSize() const {
    return (bits_ >> kMarkerSizeShift & 0xFFF) * kGranule;
  }
  [[nodiscard]] constexpr Address NewBlock() const {
    return (bits_ & ((Word{1} << kMarkerSizeShift) - 1)) * kGranule;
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
  static constexpr int kGapSizeShift = 21;
  static constexpr int kNextGapShift = 37;
  static constexpr int kMarkerSizeShift = 44;
  static constexpr Word kKept = Word{1} << 56;

  constexpr explicit Accessor(Word bits) : bits_(bits) {}

  Word bits_;
};

static_assert(sizeof(Accessor) == kHeaderSize);

// Every field only ever sets bits, so the fullest header of each kind bounds all the others.
static_assert((Detail::kMagicSignature & Detail::kMarkerBit) != 0);
static_assert([] {
  Accessor fullest = Accessor::Object(
      0xFFFF, Accessor::kColour | Accessor::kPinned | Accessor::kExpired | Accessor::kFailed);
  fullest.SetSerial(Accessor::kMaxSerial);
  return !fullest.Has(Detail::kMarkerBit);
}());
static_assert(!Accessor::Gap(0xFFFF * kGranule, 0xFFFF * kGranule).Has(Detail::kMarkerBit));
static_assert([] {
  Accessor fullest = Accessor::Marker((Address{1} << 47) - kGranule, Accessor::kMaxMarkerSize);
  const bool kept_by_accident = fullest.IsKept();
  fullest.Keep();
  return fullest.IsMarker() && !kept_by_accident;
}());

}  // namespace Memory::Internal
