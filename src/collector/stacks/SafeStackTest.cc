// Compiled with -fsanitize=safe-stack, which keeps a local whose address is taken on a second
// stack.

#include <vector>

#include "memory/testing/HeapTest.h"
#include "memory/testing/ScrubStack.h"
#include "memory/testing/Worker.h"

namespace Memory::Testing {
namespace {

void ExpectLocalsHeldThrough(void (*safe_point)()) {
  ObjectPtr<Link> links[20];
  std::vector<WeakPtr<Link>> weak;
#if defined(__has_feature)
#if __has_feature(safe_stack)
  const auto place = reinterpret_cast<std::uintptr_t>(links);
  ASSERT_GE(place, reinterpret_cast<std::uintptr_t>(__builtin___get_unsafe_stack_ptr()));
  ASSERT_LT(place, reinterpret_cast<std::uintptr_t>(__builtin___get_unsafe_stack_top()));
#endif
#endif
  Only([&] {
    for (ObjectPtr<Link>& link : links) weak.emplace_back(link = MakePtr<Link>(7));
  });
  safe_point();
  for (const WeakPtr<Link>& link : weak) ASSERT_TRUE(link);
  for (const ObjectPtr<Link>& link : links) EXPECT_EQ(link->value, 7);
}

void CollectTwice() {
  Collect({.move_all = true});
  Collect({.move_all = true});
}

TEST(SafeStackTest, TheCollectingThreadsLocalsAreScanned) {
  const ScopedHeap heap;
  ExpectLocalsHeldThrough(CollectTwice);
  Worker([] { ExpectLocalsHeldThrough(CollectTwice); });
}

TEST(SafeStackTest, SoAreThoseOfABlockedThread) {
  const ScopedHeap heap;
  ExpectLocalsHeldThrough([] { const Worker collector(CollectTwice); });
}

}  // namespace
}  // namespace Memory::Testing
