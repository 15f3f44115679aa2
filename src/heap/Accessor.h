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
//             63  62   55  54  53  52  51  50      18  17  16  15        0
//   object   | 0 |   tag  | 1 | F | U | L |  serial   | D | E | type index |
//   gap      | 0 |        0       | next gap | size |    0    |      0     |
//
//             63       57  56    46  45   38  37                        0
//   stub     | signature | size - 1 |   tag  | distance to the new block |
//
// tag: that of the epoch in which the object was made, another after each move, and zero once it
// is destroyed. A stub has the one that pointers to its place have.
// U: a holder that is not in the access barrier's log; see HolderRescan.h.
// serial: its low 32 bits, and one more that says that the type's entry has the rest.
// F: its constructor did not return. D: a dying dependent whose pointers have been rewritten.
// E: weak pointers have expired. L: a dying dependent that is to be destroyed last.
// Sizes and distances are in granules. The signature's top bit is set and no other header's is,
// so a stub cannot be mistaken whatever the other fields hold.
class Accessor {
 public:
  static constexpr Word kExpired = Word{1} << 16;
  static constexpr Word kRewritten = Word{1} << 17;
  static constexpr Word kLast = Word{1} << 51;
  static constexpr Word kFailed = Detail::kFailedBit;
  static constexpr Word kMaxSerial = (Word{1} << 41) - 1;
  static constexpr std::size_t kMaxStubSize = 0x800 * kGranule;
  static constexpr std::ptrdiff_t kMaxStubDistance = (std::ptrdiff_t{1} << 40) - kGranule;

  static constexpr Accessor Object(std::uint16_t type_index, Word flags) {
    return Accessor(type_index | Detail::kObjectBit | flags);
  }
  // `next` is the offset in the pool of the next gap to allocate from, or zero.
  static constexpr Accessor Gap(std::size_t size, std::size_t next = 0) {
    return Accessor(size / kGranule << kGapSizeShift | next / kGranule << kNextGapShift);
  }
  static constexpr Accessor Stub(std::ptrdiff_t distance, std::size_t size, Word tag) {
    const Word granules = static_cast<Word>(distance / std::ptrdiff_t{kGranule});
    return Accessor(Detail::kMagicSignature | (size / kGranule - 1) << kStubSizeShift |
                    tag >> Detail::kTagShift << kStubTagShift |
                    (granules & ((Word{1} << kStubTagShift) - 1)));
  }

  static constexpr Accessor FromBits(Word bits) { return Accessor(bits); }

  static Accessor& At(Address block) { return *reinterpret_cast<Accessor*>(block); }
  static Accessor& OfPayload(const void* payload) {
    return At(reinterpret_cast<Address>(payload) - kHeaderSize);
  }

  // Any thread may set flags at any time, so reads and changes are atomic. A whole header is
  // written only where no other thread can be looking.
  [[nodiscard]] constexpr Word Bits() const {
    return std::is_constant_evaluated() ? bits_ : __atomic_load_n(&bits_, __ATOMIC_ACQUIRE);
  }
  [[nodiscard]] constexpr bool IsStub() const {
    return (Bits() & Detail::kMagicSignatureMask) == Detail::kMagicSignature;
  }
  [[nodiscard]] constexpr bool IsGap() const { return !IsStub() && TypeIndex() == 0; }
  [[nodiscard]] constexpr bool IsFailed() const { return !IsStub() && Has(kFailed); }
  [[nodiscard]] constexpr bool IsObject() const {
    const Word bits = Bits();
    return (bits & (Detail::kStubBit | kFailed)) == 0 && static_cast<std::uint16_t>(bits) != 0;
  }

  [[nodiscard]] Address Begin() const { return reinterpret_cast<Address>(this); }
  [[nodiscard]] Address Payload() const { return Begin() + kHeaderSize; }
  [[nodiscard]] Address End() const { return Begin() + Size(); }
  [[nodiscard]] std::size_t Size() const {
    const Word bits = Bits();
    const auto type_index = static_cast<std::uint16_t>(bits);
    if ((bits & Detail::kStubBit) != 0) return StubSize();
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
  void Clear(Word flags) { __atomic_fetch_and(&bits_, ~flags, __ATOMIC_RELEASE); }
  // Only for a dying object, which no other thread can name.
  void EraseTag() { __atomic_store_n(&bits_, Bits() & ~Detail::kTagMask, __ATOMIC_RELAXED); }
  void SetTag(Word tag) { bits_ = (bits_ & ~Detail::kTagMask) | tag; }  // Only for a fresh copy.
  [[nodiscard]] constexpr Word Tag() const { return Detail::TagOf(Bits()); }

  [[nodiscard]] Word Serial() const {
    const Word bits = Bits();
    const Word field = bits >> Detail::kSerialShift & (2 * Detail::kSerialsPerEra - 1);
    if (field < Detail::kSerialsPerEra) return field;
    const Word era = TypeTable::At(static_cast<std::uint16_t>(bits)).era;
    return era * Detail::kSerialsPerEra + field % Detail::kSerialsPerEra;
  }
  // Once only, under the heap's lock.
  void SetSerial(Word serial) {
    const auto era = static_cast<std::uint16_t>(serial / Detail::kSerialsPerEra);
    if (era == 0) return Set(serial << Detail::kSerialShift);
    const Word field = Detail::kSerialsPerEra | serial % Detail::kSerialsPerEra;
    const Word new_index = TypeIndex() ^ TypeTable::IndexInEra(TypeIndex(), era);
    __atomic_fetch_xor(&bits_, field << Detail::kSerialShift | new_index, __ATOMIC_RELEASE);
  }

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

  // For a stub.
  [[nodiscard]] constexpr std::size_t StubSize() const {
    return ((Bits() >> kStubSizeShift & 0x7FF) + 1) * kGranule;
  }
  [[nodiscard]] constexpr Word StubTag() const {
    return (Bits() >> kStubTagShift & 0xFF) << Detail::kTagShift;
  }
  [[nodiscard]] constexpr std::ptrdiff_t StubDistance() const {
    constexpr int kUnused = 64 - kStubTagShift;
    return (static_cast<std::ptrdiff_t>(Bits() << kUnused) >> kUnused) * std::ptrdiff_t{kGranule};
  }
  [[nodiscard]] Address NewBlock() const { return Begin() + StubDistance(); }
  // Leads straight to the object, so that the stubs between can go.
  void ShortenChain() {
    *this = Stub(static_cast<std::ptrdiff_t>(Current().Begin() - Begin()), StubSize(), StubTag());
  }

  // This block, or the one at the end of its chain of stubs.
  Accessor& Current() {
    Accessor* block = this;
    while (block->IsStub()) block = &At(block->NewBlock());
    return *block;
  }

 private:
  static constexpr int kGapSizeShift = 20;
  static constexpr int kNextGapShift = 36;
  static constexpr int kStubSizeShift = 46;
  static constexpr int kStubTagShift = 38;

  constexpr explicit Accessor(Word bits) : bits_(bits) {}

  Word bits_;
};

static_assert(sizeof(Accessor) == kHeaderSize);

// Every field only ever sets bits, so the fullest header of each kind bounds all the others.
static_assert((Detail::kMagicSignature & Detail::kStubBit) != 0);
static_assert(2 * Detail::kSerialsPerEra << Detail::kSerialShift == Accessor::kLast);
static_assert(!Accessor::Object(0xFFFF,
                                Accessor::kExpired | Accessor::kRewritten | Accessor::kFailed |
                                    Detail::kUnloggedBit | Detail::kTagMask |
                                    (2 * Detail::kSerialsPerEra - 1) << Detail::kSerialShift)
                   .Has(Detail::kStubBit));
static_assert(!Accessor::Gap(0xFFFF * kGranule, 0xFFFF * kGranule).Has(Detail::kAccessBits));
// A pointer's offset is zero on the fast path, so these are compared with zeros.
static_assert(((Detail::kUnloggedBit | Detail::kFailedBit | Detail::kObjectBit) &
               ~Detail::kOffsetMask) == 0);
static_assert([] {
  for (const std::ptrdiff_t distance : {Accessor::kMaxStubDistance, -Accessor::kMaxStubDistance}) {
    const Accessor fullest = Accessor::Stub(distance, Accessor::kMaxStubSize, Detail::kTagMask);
    if (!fullest.IsStub() || fullest.StubDistance() != distance ||
        fullest.StubSize() != Accessor::kMaxStubSize || fullest.StubTag() != Detail::kTagMask) {
      return false;
    }
  }
  return true;
}());

}  // namespace Memory::Internal
