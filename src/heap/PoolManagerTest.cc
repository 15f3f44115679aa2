#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "memory/testing/HeapTest.h"

#if MEMORY_ASAN
#include <sanitizer/lsan_interface.h>
#endif

namespace Memory::Testing {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;

using PoolManagerTest = HeapTest;
using Byte = Movable<char>;

template <std::size_t kAlignment>
struct alignas(kAlignment) Aligned {
  ObjectPtr<Leaf> leaf = MakePtr<Leaf>(7);
  MEMORY_REFLECT(Aligned, leaf);
  MEMORY_MOVABLE(Aligned);
};

template <std::size_t kAlignment>
void ExpectAligned(TestHeap& test) {
  const RootPtr object = MakePtr<Aligned<kAlignment>>();
  const RootPtr small = MakeArray<Aligned<kAlignment>>(1);
  const RootPtr large = MakeArray<Aligned<kAlignment>>(20'000 / kAlignment + 1);
  test.Churn([&] {
    EXPECT_EQ((PlaceOf(object) | PlaceOf(small) | PlaceOf(large)) % kAlignment, 0);
    EXPECT_EQ(object->leaf->value + small[0].leaf->value + large[1].leaf->value, 21);
  });
}

TEST_F(PoolManagerTest, AlignmentHoldsThroughMoves) {
  ExpectAligned<64>(*this);
  ExpectAligned<4096>(*this);
}

TEST_F(PoolManagerTest, ABlockIsItsPayloadAndEightBytes) {
  (void)MakePtr<std::uint64_t>();
  EXPECT_EQ(GetStats().live_bytes, 16);
}

TEST_F(PoolManagerTest, EverySizeAroundAPoolsEdgesWorksAndOnlySmallOnesMove) {
  constexpr std::size_t kOverhead = 24;
  for (const std::size_t edge : {16384, 65536, 131072}) {
    for (const std::size_t block : {edge - 8, edge - 1, edge, edge + 1, edge + 8}) {
      const RootPtr bytes = MakeArray<Byte>(block - kOverhead);
      bytes[0] = bytes[bytes.size() - 1] = {'x'};
      const std::uintptr_t before = PlaceOf(bytes);
      CollectExactly();
      EXPECT_EQ(PlaceOf(bytes) == before, block > 16384) << block;
      EXPECT_EQ(GetCollector().GetTypeStats().at(0).large_objects, block > 16384 ? 1 : 0);
      Churn([&] { EXPECT_TRUE(bytes[0].value == 'x' && bytes[bytes.size() - 1].value == 'x'); });
    }
  }
}

TEST_F(PoolManagerTest, APayloadMaySpellAStub) {
  const RootPtr moved = MakePtr<Leaf>();
  const std::uintptr_t old_place = PlaceOf(moved);
  StepWholeCycle();
  const BlockInfo stub = inspector.Describe(old_place);
  ASSERT_EQ(stub.state, BlockState::kStub);
  const RootPtr forgery = MakePtr<Movable<std::uint64_t>>(stub.header);
  Churn([&] { EXPECT_EQ(forgery->value, stub.header); });
}

TEST_F(PoolManagerTest, NoDepthOfGraphOverflowsTheStack) {
  // Ten million where that is cheap: the release flavour.
#ifdef NDEBUG
  constexpr std::size_t kLength = 10'000'000;
#else
  constexpr std::size_t kLength = 200'000;
#endif
  ObjectPtr<Link> chain;
  for (std::size_t made = 0; made < kLength; ++made) chain = MakePtr<Link>(0, chain);
  RootPtr root = chain;
  CollectExactly();
  EXPECT_EQ(LiveObjects(), kLength);
  EXPECT_EQ(GetStats().moved_objects, kLength);
  root.Reset();
  CollectExactly();
  EXPECT_EQ(GetStats().committed_bytes, 0);
}

TEST_F(PoolManagerTest, AnImpossibleSizeIsRefused) {
  for (const std::size_t size : {SIZE_MAX, SIZE_MAX - 23, SIZE_MAX / 8 + 1, SIZE_MAX >> 19}) {
    EXPECT_THROW((void)MakeArray<char>(size), std::bad_alloc) << size;
    EXPECT_THROW((void)MakeArray<double>(size), std::bad_alloc) << size;
  }
  EXPECT_EQ(MakePtr<Leaf>(1)->value, 1);
}

// Lengthens `chain`, whose values count down to one, until `length` or until memory runs out.
void Grow(RootPtr<Link>& chain, int length) try {
  for (int value = chain ? chain->value + 1 : 1; value <= length; ++value) {
    (void)MakePtr<Link>();
    chain = MakePtr<Link>(value, chain);
  }
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the caller sees the length.
}

int CheckedLength(const RootPtr<Link>& chain) {
  int length = 0;
  for (ObjectPtr link = chain; link; link = link->next) {
    if (link->value != chain->value - length++) return -1;
  }
  return length;
}

TEST_F(PoolManagerTest, AFullHeapThrowsCollectsAndCarriesOn) {
  GetCollector().Configure({.heap_limit = kMegabyte / 4});
  EXPECT_THROW((void)MakeArray<char>(kMegabyte), std::bad_alloc);
  RootPtr<Link> chain;
  Grow(chain, INT32_MAX);
  const int length = chain->value;
  EXPECT_EQ(GetStats().committed_bytes, kMegabyte / 4);
  Churn([&] { EXPECT_EQ(CheckedLength(chain), length); });
  Grow(chain, INT32_MAX);
  EXPECT_GE(CheckedLength(chain), length * 3 / 2) << "half of the freed half";
  EXPECT_LE(GetStats().committed_bytes, kMegabyte / 4);
}

TEST(ExhaustionTest, FailingEachInternalAllocationInTurnLosesNothing) {
  for (const bool from_then_on : {false, true}) {
    std::uint64_t nth = 1;
    for (;; ++nth) {
      TestHeap test({}, {.pool_bytes = 512, .keep_pages = true});
      test.inspector.FailAllocation(nth, from_then_on);
      RootPtr<Link> chain;
      Grow(chain, 100);
      const int length = chain ? chain->value : 0;
      test.Churn([&] { EXPECT_EQ(CheckedLength(chain), length) << nth; });
      EXPECT_EQ(LiveObjects(), length) << nth;
      if (test.inspector.FailedAllocations() == 0) break;
    }
    EXPECT_GT(nth, 10);
  }
}

// The sanitizers need address space of their own to carry on.
#ifdef NDEBUG
TEST_F(PoolManagerTest, ARefusalByTheOsIsSurvived) {
  RootPtr<Link> chain;
  Grow(chain, 100);
  rlimit original{};
  ASSERT_EQ(getrlimit(RLIMIT_DATA, &original), 0);
  const rlimit lowered{1024 * kMegabyte, original.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &lowered), 0);
  EXPECT_THROW(Vector<char>().reserve(2048 * kMegabyte), std::bad_alloc);
  setrlimit(RLIMIT_DATA, &original);
  Churn([&] { EXPECT_EQ(CheckedLength(chain), 100); });
}
#endif

bool IsResident(std::uintptr_t address) {
  unsigned char status = 0;
  EXPECT_EQ(mincore(reinterpret_cast<void*>(address & ~std::uintptr_t{4095}), 1, &status), 0);
  return (status & 1) != 0;
}

TEST_F(PoolManagerTest, CompactionAndDeathReturnPagesToTheOs) {
  std::vector<std::uintptr_t> pages;
  std::vector<RootPtr<Byte[]>> kept;
  for (int count = 0; count < 1000; ++count) {
    const ObjectPtr page = MakeArray<Byte>(4000);
    pages.push_back(PlaceOf(page));
    if (count % 10 == 0) kept.emplace_back(page);
  }
  const std::uintptr_t large = PlaceOf(MakeArray<char>(4 * kMegabyte));
  for (std::size_t at = 0; at < 4 * kMegabyte; at += 4096) pages.push_back(large + at);
  ASSERT_TRUE(std::ranges::all_of(pages, IsResident));
  Collect();
  // An emptied pool may have taken the copies.
  std::erase_if(pages, [&](std::uintptr_t page) {
    return inspector.Describe(page).state != BlockState::kOutside;
  });
  EXPECT_GT(pages.size(), 1900);
  EXPECT_EQ(std::ranges::count_if(pages, IsResident), 0);
  EXPECT_LT(GetStats().committed_bytes, GetStats().live_bytes * 5 / 4);
}

#if MEMORY_ASAN

bool IsPoisoned(std::uintptr_t address) {
  return __asan_address_is_poisoned(reinterpret_cast<void*>(address)) != 0;
}

TEST_F(PoolManagerTest, FreeAndMovedFromMemoryIsPoisoned) {
  const PinnedPtr keeps_the_pool = MakePtr<Leaf>();
  const RootPtr moved = MakePtr<Leaf>();
  const std::uintptr_t places[] = {PlaceOf(moved), PlaceOf(MakePtr<Leaf>()),
                                   PlaceOf(MakeArray<char>(kMegabyte))};
  EXPECT_TRUE(std::ranges::none_of(places, IsPoisoned));
  EXPECT_TRUE(IsPoisoned(places[1] + 64)) << "never allocated";
  EXPECT_TRUE(IsPoisoned(places[2] + kMegabyte)) << "just past a large block";
  StepWholeCycle();
  EXPECT_TRUE(IsPoisoned(places[0]) && IsPoisoned(places[1]));
  CollectExactly();
  EXPECT_TRUE(IsPoisoned(places[2]));
  EXPECT_FALSE(IsPoisoned(PlaceOf(moved)));
  EXPECT_DEATH(++*reinterpret_cast<int*>(places[2]), "use-after-poison");
}

TEST_F(PoolManagerTest, LeakSanitizerSeesWhatLiveObjectsOwnAndNothingElse) {
  const RootPtr texts = MakeArray<Movable<std::string>>(100);
  for (auto& text : texts) text.value.assign(1000, 'x');
  CollectExactly();
  EXPECT_EQ(__lsan_do_recoverable_leak_check(), 0);

  const auto leak = [] {
    for (int count = 0; count < 100; ++count) (void)MakePtr<int*>(new int);
    CollectExactly();
    __lsan_do_leak_check();
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(leak(), "LeakSanitizer: detected memory leaks");
}

#endif

}  // namespace
}  // namespace Memory::Testing
