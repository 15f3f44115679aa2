#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <string>

#include "collector/control/Collector.h"
#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Detail::Word;
using Internal::Accessor;
using Internal::Arena;
using Internal::Marks;

class VerifierTest : public HeapTest {
 protected:
  // Puts `value` in `place` for just as long as it takes to verify.
  template <class T>
  static void ExpectCaught(T& place, std::type_identity_t<T> value, const std::string& fault) {
    ExpectSoundHeap();
    const T sound = std::exchange(place, value);
    const VerifyResult result = GetCollector().Verify();
    place = sound;
    EXPECT_FALSE(result.ok);
    EXPECT_THAT(result.message, testing::StartsWith(fault + " (at 0x"));
  }
  static void ExpectFlippedMarkCaught(Internal::Address at, const std::string& fault) {
    Word& word = Marks::WordOf(at);
    ExpectCaught(word, word ^ Marks::BitOf(at), fault);
  }

  template <class Pointer>
  static Word& CellOf(const Pointer& pointer) {
    return reinterpret_cast<Word&>(Detail::PointerAccess::StorageOf(pointer).GetCell()->bits);
  }
  static Word& HeaderAt(std::uintptr_t payload) { return *reinterpret_cast<Word*>(payload - 8); }
  Word& Header() { return HeaderAt(PlaceOf(root_)); }
  Word& Member() {
    return Detail::PointerAccess::StorageOf(Inspector::Peek(root_)->next).slot.bits;
  }
  Internal::Pool& Pool() { return Arena::PoolOf(PlaceOf(root_)); }
  Internal::Address Block() { return PlaceOf(root_) - 8; }

  RootPtr<Link> root_ = MakePtr<Link>(1, MakePtr<Link>(2));
};

TEST_F(VerifierTest, CatchesBrokenHeaders) {
  const Word type_bits = 0xFFFF;
  ExpectCaught(Header(), Header() | type_bits, "a header is of no known kind");
  ExpectCaught(Header(), Header() | Detail::kStubBit, "a header is of no known kind");
  ExpectCaught(Header(), Accessor::Gap(0).Bits(), "a block overruns its pool");
  ExpectCaught(Header(), Header() | Accessor::kFailed, "a pool's counts differ from its blocks");
  ExpectCaught(Header(), Header() ^ Accessor::kColour, "a dead object outlived the sweep");

  const RootPtr array = MakeArray<int>(4);
  ExpectCaught(Detail::AddressIn<Detail::ArrayPrefix>(Inspector::Word(array))->size, 5,
               "an array is larger than its capacity");

  struct alignas(16) Aligned {
    char byte;
  };
  const std::uint16_t aligned = Accessor::OfPayload(MakePtr<Aligned>().Get()).TypeIndex();
  ObjectPtr<std::array<Word, 2>> odd;
  while (PlaceOf(odd) % 16 != 8) odd = MakePtr<std::array<Word, 2>>();
  ExpectCaught(HeaderAt(PlaceOf(odd)), (HeaderAt(PlaceOf(odd)) & ~type_bits) | aligned,
               "an object is misaligned");
}

TEST_F(VerifierTest, CatchesBrokenPools) {
  inspector.Collect(false, MovePolicy::kNone);
  ExpectCaught(Pool().kind, Internal::PoolKind::kEmpty, "a listed pool is not in use");
  ExpectCaught(Pool().space, Internal::Space::kFixed, "an object is in the wrong kind of pool");
  ExpectCaught(Pool().first_gap, 8, "a pool's list of gaps leads to something else");
  ExpectCaught(Pool().backlogged, true, "marking skipped a pool");
  ExpectCaught(Internal::Deferred::WordOf(Block()), Internal::Deferred::BitOf(Block()),
               "a deferred bit is on no marked object");
  ExpectFlippedMarkCaught(Block() + 8, "a mark bit is on no block");
  ExpectFlippedMarkCaught(Block(), "a mark bit outlived the sweep");
  const Internal::Census& census = Internal::Collector::Self().Pools().GetCensus();
  ExpectCaught(const_cast<std::size_t&>(census.bytes), 1,
               "the heap's counts differ from its pools'");
}

TEST_F(VerifierTest, CatchesBrokenPointers) {
  ExpectCaught(Member(), Member() + 4096, "a pointer names free memory");
  ExpectCaught(Member(), 0x1000, "a pointer names free memory");
  ExpectCaught(Member(), Member() + 8, "a pointer's offset misses its header");
  ExpectCaught(CellOf(root_), Member() + 4096, "a pointer names free memory");
  const PinnedPtr pin = root_;
  ExpectCaught(Header(), Header() & ~Accessor::kPinned, "a pin is not recorded");
}

TEST_F(VerifierTest, CatchesBrokenMarkers) {
  StepWholeCycle();
  const Word stale = Member();
  const std::size_t size = inspector.Describe(stale).size;
  for (const Internal::Address nowhere : {stale - 8, Block() + 8, Block() + 4096}) {
    ExpectCaught(HeaderAt(stale), Accessor::Stub(nowhere, size).Bits(),
                 "a stub leads to no object");
  }
  const PinnedPtr pin = root_->next;
  ExpectCaught(CellOf(pin), stale, "a pinned object has moved");
}

TEST_F(VerifierTest, CatchesBrokenMarkingInMidCycle) {
  StepWholeCycle();
  const Word stale = Member();
  const Word garbage = Inspector::Word(MakePtr<Link>());
  StepUntil(Phase::kMark);
  (void)root_.Get();
  ExpectCaught(Member(), garbage, "a scanned object points to an unmarked one");
  ExpectCaught(Member(), stale, "a scanned object points to a stub that is to be freed");
  ExpectFlippedMarkCaught(Block(), "a scanned object is not marked");
  StepUntil(Phase::kWeak);
  ExpectCaught(Member(), garbage, "a strong pointer names a dead object");
  ExpectFlippedMarkCaught(garbage - 8, "a marked object was never scanned");
}

TEST_F(VerifierTest, CatchesBrokenGenerations) {
  ExpectCaught(Header(), Header() & ~Detail::kOpenBits, "a new object is not open");
  inspector.Collect(false, MovePolicy::kNone);
  const Word open_bit = Detail::OpenBit();
  ExpectCaught(Header(), Header() | open_bit, "an old object is open but not in the log");
  ExpectCaught(Header(), Header() | Detail::kOpenBits, "an object with pointers can never close");
  Word& tenure = Internal::Tenure::WordOf(Block());
  ExpectCaught(tenure, tenure ^ Marks::BitOf(Block()), "a survivor is not old");
  ExpectCaught(tenure, tenure ^ Marks::BitOf(Block() + 8), "a tenure bit is on no block");
  ExpectCaught(Member(), Inspector::Word(MakePtr<Link>()), "a closed object points to a young one");
}

void CollectABrokenHeap(const Options& options) {
  const ScopedHeap heap(options);
  const RootPtr array = MakeArray<int>(4);
  ++Detail::AddressIn<Detail::ArrayPrefix>(Inspector::Word(array))->size;
  Collect();
}

TEST_F(VerifierTest, RunsAfterEachSafePointUnderStress) {
  const char* message = "Memory: the heap is broken: an array is larger than its capacity";
  CollectABrokenHeap({});
  EXPECT_DEATH(CollectABrokenHeap({.stress = {.verify = true}}), message);
  EXPECT_DEATH((setenv("MEMORY_STRESS", "verify", 1), CollectABrokenHeap({})), message);
}

}  // namespace
}  // namespace Memory::Testing
