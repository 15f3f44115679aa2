// A C library reports an error by longjmp out of a call that puts off safe points. Compiled at -O2.

#include <csetjmp>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

std::jmp_buf on_error;

[[noreturn]] void Fail() { std::longjmp(on_error, 1); }

template <class Work>
[[gnu::noinline]] bool Fails(const Work& work) {
  if (setjmp(on_error) != 0) return true;
  work();
  return false;
}

// Each constructor counts down, and the one that reaches zero fails.
struct Image {
  Image() {
    if (--countdown == 0) Fail();
    ++alive;
  }
  Image(const Image& /*other*/) : Image() {}
  Image& operator=(const Image&) = default;
  ~Image() { --alive; }

  static inline int countdown = 0;
  static inline int alive = 0;
  ObjectPtr<Leaf> pixels = MakePtr<Leaf>(7);
  MEMORY_REFLECT(Image, pixels);
};

struct Scripted {
  explicit Scripted(void (*script)()) { script(); }
};

class PutOffCallsTest : public HeapTest {
 protected:
  PutOffCallsTest() { Image::countdown = Image::alive = 0; }

  static void ExpectACollectionLeaves(std::size_t objects, int images) {
    const std::uint64_t before = GetStats().collections;
    CollectExactly();
    EXPECT_EQ(GetStats().collections, before + 1);
    EXPECT_EQ(LiveObjects(), objects);
    EXPECT_EQ(Image::alive, images);
  }
};

[[gnu::noinline]] void FailAndCollectInOneFrame() {
  if (setjmp(on_error) == 0) (void)MakePtr<Image>();
  Collect();
}

TEST_F(PutOffCallsTest, TheFrameThatCalledTheConstructorCollectsAgain) {
  Image::countdown = 1;
  FailAndCollectInOneFrame();
  EXPECT_EQ(GetStats().collections, 1);
  ExpectACollectionLeaves(0, 0);
}

[[gnu::noinline]] void CollectBelow(int frames) {
  volatile char untouched[512];
  untouched[0] = 0;
  frames == 0 ? Collect() : CollectBelow(frames - 1);
  untouched[1] = untouched[0];
}

TEST_F(PutOffCallsTest, SoDoesAFrameDeeperThanTheConstructorWas) {
  for (int frames = 0; frames < 8; ++frames) {
    Image::countdown = 1;
    ASSERT_TRUE(Fails([] { (void)MakePtr<Image>(); }));
    CollectBelow(frames);
    EXPECT_EQ(GetStats().collections, frames + 1);
    EXPECT_EQ(LiveObjects(), 0);
  }
}

TEST_F(PutOffCallsTest, ManyFailuresMayComeBetweenTwoSafePoints) {
  const RootPtr first = MakePtr<Image>();
  for (int failure = 0; failure < 100; ++failure) {
    Image::countdown = 1;
    ASSERT_TRUE(Fails([] { (void)MakePtr<Image>(); }));
  }
  const RootPtr last = MakePtr<Image>();
  ExpectACollectionLeaves(4, 2);
}

TEST_F(PutOffCallsTest, OneJumpLeavesSeveralConstructors) {
  Image::countdown = 1;
  ASSERT_TRUE(Fails([] {
    (void)MakePtr<Scripted>([] { (void)MakePtr<Scripted>([] { (void)MakePtr<Image>(); }); });
  }));
  ExpectACollectionLeaves(0, 0);
}

TEST_F(PutOffCallsTest, AConstructorThatCatchesTheJumpStillPutsOffSafePoints) {
  Image::countdown = 1;
  const RootPtr outer = MakePtr<Scripted>([] {
    EXPECT_TRUE(Fails([] { (void)MakePtr<Image>(); }));
    CollectBelow(3);
    Step();
  });
  EXPECT_EQ(GetStats().collections, 0);
  ExpectACollectionLeaves(1, 0);
}

TEST_F(PutOffCallsTest, SoDoesOneThatRunsWhereAnotherFailed) {
  static bool fails = true;
  const auto make = [] { (void)MakePtr<Scripted>([] { fails ? Fail() : Collect(); }); };
  for (const bool expected : {true, false}) {
    fails = expected;
    EXPECT_EQ(Fails(make), expected);
  }
  EXPECT_EQ(GetStats().collections, 0);
  ExpectACollectionLeaves(0, 0);
}

TEST_F(PutOffCallsTest, AnArraysEarlierElementsAreDestroyedOnce) {
  Image::countdown = 3;
  ASSERT_TRUE(Fails([] { (void)MakeArray<Image>(5); }));
  ExpectACollectionLeaves(0, 0);
}

TEST_F(PutOffCallsTest, AVectorKeepsItsElementsWhenAnOperationFails) {
  const RootPtr images = MakePtr<Vector<Image>>(3);
  const auto expect_unchanged = [&](int countdown, const auto& operation) {
    Image::countdown = countdown;
    ASSERT_TRUE(Fails(operation));
    ExpectACollectionLeaves(5, 3);
    EXPECT_EQ(images->size(), 3);
    EXPECT_EQ(images->back().pixels->value, 7);
  };
  expect_unchanged(2, [&] { images->reserve(10); });
  images->reserve(10);
  expect_unchanged(1, [&] { images->emplace_back(); });
  expect_unchanged(1, [&] { images->emplace(images->begin()); });
  expect_unchanged(1, [&] { images->resize(5); });
  expect_unchanged(3, [&] { (void)Vector<Image>(*images); });
}

}  // namespace
}  // namespace Memory::Testing
