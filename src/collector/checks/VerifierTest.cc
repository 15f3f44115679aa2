#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "collector/control/Collector.h"
#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Detail::Word;
using Internal::Accessor;
using Internal::Arena;
using Internal::Marks;

constexpr Word kOneTagBit = Word{0x80} << Detail::kTagShift;

struct Bag {
  std::vector<ObjectPtr<Link>> links;
  MEMORY_REFLECT(Bag, links);
};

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

  template <class Bits>
  static void ExpectFlipCaught(Internal::Address at, const std::string& fault) {
    ExpectCaught(Bits::WordOf(at), Bits::WordOf(at) ^ Bits::BitOf(at), fault);
  }
  static Internal::Heap& Heap() {
    return static_cast<Internal::Collector&>(GetCollector()).GetHeap();
  }

  template <class Pointer>
  static Word& CellOf(const Pointer& pointer) {
    return reinterpret_cast<Word&>(Detail::PointerAccess::StorageOf(pointer).GetCell()->bits);
  }
  static Word& HeaderAt(Word bits) { return *Detail::AddressIn<Word>(bits - 8); }
  Word& Header() { return HeaderAt(PlaceOf(root_)); }
  Word& Member() {
    return Detail::PointerAccess::StorageOf(Inspector::Peek(root_)->next).slot.bits;
  }
  Internal::Pool& Pool() { return Arena::ChunkOf(PlaceOf(root_)); }
  Internal::Address Block() { return PlaceOf(root_) - 8; }

  RootPtr<Link> root_ = MakePtr<Link>(1, MakePtr<Link>(2));
};

TEST_F(VerifierTest, CatchesBrokenHeaders) {
  const Word type_bits = 0xFFFF;
  ExpectCaught(Header(), Header() | type_bits, "a header is of no known kind");
  ExpectCaught(Header(), Header() | Detail::kStubBit, "a header is of no known kind");
  ExpectCaught(Header(), Accessor::Gap(0).Bits(), "a block overruns its pool");
  ExpectCaught(Header(), Header() | Accessor::kFailed, "a pool's counts differ from its blocks");
  for (const Word dying : {Header() & ~Detail::kTagMask, Header() | Accessor::kRewritten}) {
    ExpectCaught(Header(), dying, "a living object has the header of a dying one");
  }
  ExpectCaught(Header(), Header() ^ kOneTagBit, "a new object has an old tag");
  ExpectCaught(Header(), Header() | Detail::kUnloggedBit,
               "an object that is no holder has a holder's bit");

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
  ExpectCaught(Pool().space, {Internal::Mobility::kFixed, Internal::Upkeep::kNone},
               "an object is in the wrong kind of pool");
  ExpectCaught(Pool().first_gap, 8, "a pool's list of gaps leads to something else");
  ExpectCaught(Pool().backlogged, true, "a backlog skipped a pool");
  ExpectFlipCaught<Internal::Deferred>(Block() + 8, "a deferred bit is on no waiting object");
  ExpectCaught(Pool().is_source, true, "a pool is still a source");
  ExpectFlipCaught<Marks>(Block() + 8, "a mark bit is on no block");
  ExpectFlipCaught<Marks>(Block(), "a mark bit outlived the sweep");
  const Internal::Census& census = Heap().pools.GetCensus();
  ExpectCaught(const_cast<std::size_t&>(census.bytes), 1,
               "the heap's counts differ from its pools'");
}

TEST_F(VerifierTest, CatchesBrokenPointers) {
  ExpectCaught(Member(), Member() + 4096, "a pointer names free memory");
  ExpectCaught(Member(), 0x1000, "a pointer names free memory");
  ExpectCaught(Member(), Member() + 8, "a pointer's offset misses its header");
  ExpectCaught(CellOf(root_), Member() + 4096, "a pointer names free memory");
  ExpectCaught(Member(), Member() ^ kOneTagBit, "a pointer's tag is not its target's");
}

TEST_F(VerifierTest, CatchesBrokenStubs) {
  StepWholeCycle();
  const Word stale = Member();
  const std::size_t size = inspector.Describe(Detail::AddressOf(stale)).size;
  for (const Internal::Address nowhere :
       {Detail::AddressOf(stale) - 8, Block() + 8, Block() + 4096}) {
    const auto distance = static_cast<std::ptrdiff_t>(nowhere - (Detail::AddressOf(stale) - 8));
    ExpectCaught(HeaderAt(stale), Accessor::Stub(distance, size, Detail::TagOf(stale)).Bits(),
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
  ExpectFlipCaught<Marks>(Block(), "a grey object is not marked");
  inspector.StepWork(1);  // Traces the root's target.
  ASSERT_EQ(inspector.GetPhase(), Phase::kMark);
  ExpectCaught(Member(), garbage, "a black object points to a white one");
  ExpectCaught(Member(), stale, "a black object points to a white one");
  ExpectFlipCaught<Marks>(PlaceOf(MakePtr<Link>()) - 8, "a new object is marked");
  StepUntil(Phase::kWeak);
  ExpectCaught(Member(), garbage, "a strong pointer names a dead object");
}

TEST_F(VerifierTest, CatchesBrokenGenerations) {
  inspector.Collect(false, MovePolicy::kNone);
  ExpectFlipCaught<Internal::Tenure>(Block(), "a survivor is not old");
  ExpectFlipCaught<Internal::Tenure>(Block() + 8, "a tenure bit is on no block");
  ExpectFlipCaught<Internal::Remembered>(Block(), "a remembered bit is on no young block");
  ExpectCaught(Pool().swept_in, 0, "a dead object outlived the sweep");
}

TEST_F(VerifierTest, CatchesBrokenCards) {
  inspector.Collect(false, MovePolicy::kNone);
  std::uint8_t& card = Arena::CardOf(reinterpret_cast<Internal::Address>(&Member()));
  ExpectCaught(card, Heap().epoch.PreviousCardBit(), "a card outlived its cycle");
  ExpectCaught(card, Heap().epoch.CardBit(), "a dirty card is not in its chunk's summary");
  root_->next = MakePtr<Link>();
  ExpectCaught(card, 0, "the write barrier missed a pointer to a new object");
}

TEST_F(VerifierTest, CatchesBrokenHolders) {
  const RootPtr bag = MakePtr<Bag>();
  bag->links.push_back(MakePtr<Link>());
  const Internal::Address target = PlaceOf(bag->links[0]) - 8;
  Word& header = HeaderAt(PlaceOf(bag));
  ExpectCaught(header, header & ~Detail::kUnloggedBit, "a holder is still in the log");
  Pool().holder_links = {};
  ExpectCaught(Arena::ChunkOf(PlaceOf(bag)).holder_links.next, &Pool(),
               "the list of pools with holders is wrong");
  ExpectFlipCaught<Internal::Remembered>(target,
                                         "the write barrier missed a pointer to a new object");
  inspector.StartYoungCycle();
  ExpectFlipCaught<Internal::Remembered>(target, "a container's young target is not remembered");
}

#if MEMORY_CHECKED
TEST_F(VerifierTest, AnInternalAssertionNamesItsFunctionAndItsReason) {
  EXPECT_DEATH(Heap().epoch.EndMarking(),
               "Memory: an internal assertion failed in EndMarking: no cycle is marking\\.");
  EXPECT_DEATH(Heap().pools.Flush(), "the heap's lock is not held, and the world is not stopped");
}
#endif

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
