#include <gmock/gmock.h>
#include <ucontext.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "memory/testing/HeapTest.h"

// In the global namespace, so that the messages name them alike on every compiler.
struct Sword {
  int damage = 1;
  MEMORY_MOVABLE(Sword);
};
struct Forgetful {
  Memory::ObjectPtr<Sword> listed;
  Memory::ObjectPtr<Sword> forgotten;
  MEMORY_REFLECT(Forgetful, listed);
  MEMORY_MOVABLE(Forgetful);
};
struct SelfPointing {
  int value = 0;
  int* at = &value;
  MEMORY_MOVABLE(SelfPointing);
};
struct Clingy {
  Memory::RootPtr<Clingy> root;
  MEMORY_REFLECT(Clingy, root);
};

namespace Memory::Testing {
namespace {

auto SaysForeign() {
  return testing::ContainsRegex(
      "Memory: a pointer was used after its ScopedHeap ended, or on a thread that has not joined "
      "its "
      "heap\\. This is thread [0-9]+ \\(.*\\); a Memory::ThreadScope joins it\\.\n$");
}

auto Says(const std::string& message) { return testing::EndsWith("Memory: " + message + "\n"); }

using DiagnosticsTest = HeapTest;

TEST_F(DiagnosticsTest, AnEmptyFunction) {
  EXPECT_DEATH(Function<void()>()(), Says("an empty Function was called."));
}

TEST_F(DiagnosticsTest, HeapsUsedOutOfOrder) {
  ICollector& outer = GetCollector();
  auto first = std::make_optional<ScopedHeap>();
  const ScopedHeap second;
  EXPECT_DEATH(outer.Collect(), Says("only this thread's innermost heap can be collected."));
  EXPECT_DEATH(first.reset(),
               Says("a ScopedHeap must end on its own thread, after those inside it."));
}

TEST_F(DiagnosticsTest, AThreadThatDoesNotOwnTheHeap) {
  const RootPtr sword = MakePtr<Sword>();
  EXPECT_DEATH(std::thread([&] { ++sword->damage; }).join(), SaysForeign());
  const auto use_default_heap_twice = [] {
    std::thread([] {
      (void)MakePtr<Sword>();
      std::thread([] { (void)MakePtr<Sword>(); }).join();
    }).join();
  };
  EXPECT_DEATH(use_default_heap_twice(),
               testing::EndsWith(") has not joined the heap. Give it a Memory::ThreadScope, or a "
                                 "ScopedHeap of its own.\n"));
}

void CollectOnAFiber() {
  const ScopedHeap heap;
  std::vector<char> stack(1 << 20);
  ucontext_t fiber;
  getcontext(&fiber);
  fiber.uc_stack = {.ss_sp = stack.data(), .ss_flags = 0, .ss_size = stack.size()};
  fiber.uc_link = nullptr;
  makecontext(&fiber, [] { Collect(); }, 0);
  setcontext(&fiber);
}

TEST_F(DiagnosticsTest, ASafePointOnAFiber) {
  // AddressSanitizer adds a warning of its own.
  EXPECT_DEATH(
      CollectOnAFiber(),
      testing::HasSubstr(
          "Memory: a safe point was reached on a stack that is not the "
          "thread's own, such as a fiber's. Register that stack with a Memory::FiberStack.\n"));
}

TEST_F(DiagnosticsTest, AnUnknownStressMode) {
  EXPECT_DEATH((setenv("MEMORY_STRESS", "move,colect", 1), ScopedHeap()),
               Says("MEMORY_STRESS has the unknown mode 'colect'. The modes are move, collect, "
                    "step, verify and all."));
}

TEST_F(DiagnosticsTest, StraysThatAreNeverUsedAndRootsThatLeakNothingAreNoError) {
  const RootPtr forgetful = MakePtr<Forgetful>(nullptr, MakePtr<Sword>());
  (void)MakePtr<Clingy>(MakePtr<Clingy>(MakePtr<Clingy>()));
  Churn([] {});
  forgetful->forgotten = MakePtr<Sword>(2);
  EXPECT_EQ(forgetful->forgotten->damage, 2);
  EXPECT_EQ(LiveObjects(), 2);
}

TEST_F(DiagnosticsTest, AStrayIntoItsOwnHolderIsNoSelfPointer) {
  const RootPtr forgetful = MakePtr<Forgetful>();
  forgetful->forgotten = StaticCast<Sword>(ObjectPtr<void>(forgetful));
  CollectExactly();
  EXPECT_EQ(GetStats().moved_objects, 1);
}

#if MEMORY_CHECKED

TEST_F(DiagnosticsTest, AnUnreflectedMemberEvenIfItsTargetLives) {
  const ObjectPtr sword = MakePtr<Sword>();
  const RootPtr forgetful = MakePtr<Forgetful>(sword, sword);
  StepWholeCycle();
  EXPECT_DEATH(++forgetful->forgotten->damage,
               Says("Forgetful has an ObjectPtr<Sword> at offset 16 that the collector could not "
                    "see. Add that member to MEMORY_REFLECT."));
}

TEST_F(DiagnosticsTest, APointerKeptOutOfSight) {
  const std::vector<ObjectPtr<Sword>> unmanaged{MakePtr<Sword>()};
  const std::function<int()> callback = [sword = MakePtr<Sword>()] { return sword->damage; };
  CollectExactly();
  const auto message = Says(
      "an ObjectPtr<Sword> was kept where the collector could not see it at a safe point. Keep it "
      "in a RootPtr, in a local, or in a member that MEMORY_REFLECT lists.");
  EXPECT_DEATH(++unmanaged[0]->damage, message);
  EXPECT_DEATH(callback(), message);
  EXPECT_DEATH((void)RootPtr(unmanaged[0]), message);
  EXPECT_DEATH((void)std::hash<ObjectPtr<Sword>>()(unmanaged[0]), message);
}

TEST_F(DiagnosticsTest, AStrayCopiedBackIntoAMember) {
  const RootPtr holder = MakePtr<Forgetful>();
  const ObjectPtr stray = MakePtr<Sword>();
  CollectExactly();
  EXPECT_DEATH((holder->listed = stray, CollectExactly()),
               Says("Forgetful holds a copy of an ObjectPtr that the collector could not see at an "
                    "earlier safe point. Keep the original in a RootPtr, or in a member that "
                    "MEMORY_REFLECT lists."));
}

TEST_F(DiagnosticsTest, AStaleSelfPointer) {
  const RootPtr object = MakePtr<SelfPointing>();
  EXPECT_DEATH(CollectExactly(),
               Says("SelfPointing has moved, and its pointer at offset 8 still points into its old "
                    "block. Remove MEMORY_MOVABLE from the class or its owner. "
                    "If the word is only uninitialised, zero it."));
}

TEST_F(DiagnosticsTest, ARootThatKeepsItsOwnHolderAliveGetsOneWarning) {
  RootPtr clingy = MakePtr<Clingy>();
  clingy->root = MakePtr<Clingy>(clingy);
  testing::internal::CaptureStderr();
  CollectExactly();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  clingy.Reset();
  testing::internal::CaptureStderr();
  CollectExactly();
  CollectExactly();
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "Memory: Clingy holds a RootPtr<Clingy> that keeps it alive, so it cannot be collected "
            "until that is reset. If that is not meant, use an ObjectPtr member, and list it in "
            "MEMORY_REFLECT.\n");
  EXPECT_EQ(LiveObjects(), 2);
}

TEST_F(DiagnosticsTest, ALambdaThatCapturesAnObjectPtr) {
  const RootPtr sword = MakePtr<Sword>();
  const RootPtr by_pointer =
      MakePtr<Function<int()>>([pointer = ObjectPtr(sword)] { return pointer->damage; });
  Churn([&] {
    EXPECT_DEATH((*by_pointer)(),
                 Says("a lambda captured an ObjectPtr<Sword>, which the collector could not see. "
                      "Pass it to the lambda with Bind."));
  });
}

TEST_F(DiagnosticsTest, APointerBetweenHeapsOrAfterItsHeap) {
  const RootPtr outer = MakePtr<Sword>();
  ObjectPtr<Sword> inner;
  {
    const TestHeap test;
    inner = MakePtr<Sword>();
    EXPECT_DEATH((RootPtr(MakePtr<Forgetful>(outer, nullptr)), CollectExactly()),
                 Says("Forgetful holds an ObjectPtr into another heap. Use a RootPtr between "
                      "heaps."));
  }
  EXPECT_DEATH(++inner->damage, SaysForeign());
}

TEST_F(DiagnosticsTest, AnIndexOutOfRange) {
  EXPECT_DEATH(MakeArray<int>(3)[3] = 0, Says("index 3 is outside an array of size 3."));
  EXPECT_DEATH(Vector<int>().pop_back(), Says("index 0 is outside an array of size 0."));
}

#endif

}  // namespace
}  // namespace Memory::Testing
