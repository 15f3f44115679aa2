// The checked build catches a class that is declared MEMORY_MOVABLE although its address is kept.

#include <string>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

// AddressSanitizer stops at the access itself.
std::string Says(const std::string& message) { return MEMORY_ASAN ? "use-after-poison" : message; }

class OldPlacesTest : public HeapTest {
 protected:
  void SetUp() override {
    if (!kChecked) GTEST_SKIP() << "Only the checked build watches old places.";
  }
};

TEST_F(OldPlacesTest, AWriteIsFoundByTheNextSweep) {
  const RootPtr link = MakePtr<Link>();
  Link* const kept = link.Get();
  StepWholeCycle();
  const std::string message = Says(
      "the old place of a moved object, such as a .*Link, was written to through a raw pointer\\. "
      "Remove MEMORY_MOVABLE from that class, or hold the object with a PinnedPtr");
  EXPECT_DEATH((kept->value = 1, StepWholeCycle()), message);
  EXPECT_DEATH((kept->next = nullptr, CollectExactly()), message);
}

TEST_F(OldPlacesTest, AWriteToStorageBlamesTheOwner) {
  const RootPtr owner = MakePtr<Movable<Vector<int>>>(Vector<int>(8));
  int* const kept = owner->value.data();
  StepWholeCycle();
  EXPECT_DEATH((kept[5] = 1, StepWholeCycle()),
               Says("the storage of a Vector<int>, was written to through a raw pointer\\. Remove "
                    "MEMORY_MOVABLE from the Vector's owner"));
}

TEST_F(OldPlacesTest, APointerReadFromOneIsFoundAtOnce) {
  const RootPtr link = MakePtr<Link>(1, MakePtr<Link>(2));
  const Link* const kept = link.Get();
  StepWholeCycle();
  const std::string message = Says("such as a .*Link, was read through a raw pointer");
  EXPECT_DEATH(++kept->next->value, message);
  EXPECT_DEATH(link->next = kept->next, message);
}

TEST_F(OldPlacesTest, AnyUseOfAnEmptiedPoolIsTrapped) {
  const ScopedHeap untuned;
  const RootPtr leaf = MakePtr<Leaf>();
  volatile int* const kept = &leaf->value;
  CollectExactly();
  const std::string message = Says("such as a .*Leaf, was used through a raw pointer");
  EXPECT_DEATH(leaf->value = *kept, message);
  EXPECT_DEATH(*kept = 1, message);
}

TEST_F(OldPlacesTest, TrappedPoolsComeBackIntoUse) {
  const ScopedHeap untuned;
  const std::size_t chunks = Inspector::ChunksInUse();
  const RootPtr leaf = MakePtr<Leaf>();
  for (int round = 0; round < 3000; ++round) {
    CollectExactly();
    ++leaf->value;
  }
  EXPECT_EQ(leaf->value, 3000);
  EXPECT_LT(Inspector::ChunksInUse() - chunks, 1500);
}

}  // namespace
}  // namespace Memory::Testing
