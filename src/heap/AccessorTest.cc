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

constexpr Word kFlags[] = {Accessor::kColour, Accessor::kPinned, Accessor::kExpired,
                           Accessor::kFailed};

// Inline code tests one bit, and the collector the whole signature. They must agree.
bool ReadsAsMoved(Accessor header) { return header.Has(Detail::kStubBit) || header.IsStub(); }

TEST(AccessorTest, NoObjectOfAnyTypeAndFlagsReadsAsMovedOrFree) {
  for (Word index = 1; index <= 0xFFFF; ++index) {
    for (unsigned chosen = 0; chosen < 16; ++chosen) {
      Accessor header = Accessor::Object(static_cast<std::uint16_t>(index), 0);
      for (unsigned flag = 0; flag < 4; ++flag) header.Set((chosen >> flag & 1) * kFlags[flag]);
      header.SetSerial(Accessor::kMaxSerial);
      header.Set(Detail::kOpenBits);
      if (ReadsAsMoved(header) || header.IsGap()) FAIL() << std::hex << header.Bits();
    }
  }
}

TEST(AccessorTest, AnObjectKeepsItsFieldsThroughEveryChange) {
  EXPECT_TRUE(rc::check([] {
    const auto index = static_cast<std::uint16_t>(Pick(1, 0xFFFF));
    const Word serial = Pick(0, Accessor::kMaxSerial);
    Word flags = 0;
    for (const Word flag : kFlags) flags |= Pick(0, 1) * flag;
    Accessor header = Accessor::Object(index, flags);
    header.SetSerial(serial);
    header.Set(Pick(0, 3) << 61 & Detail::kOpenBits);
    if (Pick(0, 1) != 0) {
      const Word colour = Pick(0, 1) * Accessor::kColour;
      header.Change(Accessor::kColour | Accessor::kPinned, colour);
      flags = (flags & (Accessor::kExpired | Accessor::kFailed)) | colour;
    }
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

TEST(AccessorTest, AMarkerReadsOnlyAsAMarker) {
  EXPECT_TRUE(rc::check([] {
    const Address address = Pick(0, (Word{1} << 47) / kGranule - 1) * kGranule;
    const Word size = Pick(2, Accessor::kMaxStubSize / kGranule) * kGranule;
    const bool kept = Pick(0, 1) != 0;
    Accessor header = Accessor::Stub(address, size);
    if (kept) header.Keep();
    RC_ASSERT(header.IsStub() && header.Has(Detail::kStubBit));
    RC_ASSERT(!header.IsGap() && !header.IsObject() && !header.IsFailed());
    RC_ASSERT(!header.Has(Detail::kOpenBits));
    RC_ASSERT(header.NewBlock() == address && header.Size() == size && header.IsKept() == kept);
  }));
}

}  // namespace
}  // namespace Memory::Internal
