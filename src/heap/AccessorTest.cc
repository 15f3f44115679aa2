#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "heap/Accessor.h"

namespace Memory::Internal {
namespace {

// From `low` to `high` inclusive, and often at an end, where fields would run into each other.
Word Pick(Word low, Word high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::oneOf(rc::gen::element(low, high),
                                                           rc::gen::inRange(low, high + 1)));
}

constexpr Word kFlags[] = {Accessor::kRewritten, Detail::kUnloggedBit, Accessor::kExpired,
                           Accessor::kFailed};
// Later serials are partly in the table of types.
constexpr Word kLastSerialInAHeader = Detail::kSerialsPerEra - 1;

// Inline code tests one bit, and the collector the whole signature. They must agree.
bool ReadsAsMoved(Accessor header) { return header.Has(Detail::kStubBit) || header.IsStub(); }

TEST(AccessorTest, NoObjectOfAnyTypeAndFlagsReadsAsMovedOrFree) {
  for (Word index = 1; index <= 0xFFFF; ++index) {
    for (unsigned chosen = 0; chosen < 16; ++chosen) {
      Accessor header = Accessor::Object(static_cast<std::uint16_t>(index), 0);
      for (unsigned flag = 0; flag < 4; ++flag) header.Set((chosen >> flag & 1) * kFlags[flag]);
      header.SetSerial(kLastSerialInAHeader);
      header.Set(Detail::kTagMask);
      if (ReadsAsMoved(header) || header.IsGap()) FAIL() << std::hex << header.Bits();
    }
  }
}

TEST(AccessorTest, AnObjectKeepsItsFieldsThroughEveryChange) {
  EXPECT_TRUE(rc::check([] {
    const auto index = static_cast<std::uint16_t>(Pick(1, 0xFFFF));
    const Word serial = Pick(0, kLastSerialInAHeader);
    Word flags = 0;
    for (const Word flag : kFlags) flags |= Pick(0, 1) * flag;
    Word tag = Pick(1, 0xFF) << Detail::kTagShift;
    Accessor header = Accessor::Object(index, flags | tag);
    header.SetSerial(serial);
    if (Pick(0, 1) != 0) {
      header.Clear(Detail::kUnloggedBit);
      header.EraseTag();
      flags &= ~Detail::kUnloggedBit;
      tag = 0;
    }
    RC_ASSERT(header.Tag() == tag);
    RC_ASSERT(!ReadsAsMoved(header) && !header.IsGap());
    RC_ASSERT(header.IsObject() != header.IsFailed());
    RC_ASSERT(header.TypeIndex() == index && header.Serial() == serial);
    for (const Word flag : kFlags) RC_ASSERT(header.Has(flag) == ((flags & flag) != 0));
  }));
}

TEST(AccessorTest, AGapReadsOnlyAsAGap) {
  EXPECT_TRUE(rc::check([] {
    const Word size = Pick(1, 0xFFFF) * kGranule;
    const Word next = Pick(0, 0xFFFF) * kGranule;
    const Accessor header = Accessor::Gap(size, next);
    RC_ASSERT(header.IsGap() && !ReadsAsMoved(header) && !header.IsObject() && !header.IsFailed());
    RC_ASSERT(header.Size() == size && header.NextGap() == next);
  }));
}

TEST(AccessorTest, AStubReadsOnlyAsAStub) {
  EXPECT_TRUE(rc::check([] {
    const auto reach =
        static_cast<std::ptrdiff_t>(Pick(0, Accessor::kMaxStubDistance / kGranule) * kGranule);
    const std::ptrdiff_t distance = Pick(0, 1) != 0 ? reach : -reach;
    const Word size = Pick(2, Accessor::kMaxStubSize / kGranule) * kGranule;
    const Word tag = Pick(0, 0xFF) << Detail::kTagShift;
    const Accessor header = Accessor::Stub(distance, size, tag);
    RC_ASSERT(header.IsStub() && header.Has(Detail::kStubBit));
    RC_ASSERT(!header.IsGap() && !header.IsObject() && !header.IsFailed());
    const Word pointer = Pick(0, 0xFF) << Detail::kTagShift;
    RC_ASSERT(((header.Bits() ^ pointer) & Detail::kAccessBits) != Detail::kObjectBit);
    RC_ASSERT(header.StubDistance() == distance && header.Size() == size &&
              header.StubTag() == tag);
  }));
}

}  // namespace
}  // namespace Memory::Internal
