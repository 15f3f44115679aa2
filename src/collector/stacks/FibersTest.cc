#include <ucontext.h>

#include <coroutine>
#include <functional>
#include <vector>

#include "memory/testing/HeapTest.h"
#include "memory/testing/Worker.h"

#if MEMORY_ASAN
#include <sanitizer/common_interface_defs.h>
#endif

namespace Memory::Testing {
namespace {

// What a job system does, on ucontext.
class Fiber {
 public:
  explicit Fiber(std::function<void(Fiber&)> body) : body_(std::move(body)) {
    getcontext(&own_);
    own_.uc_stack = {.ss_sp = memory_.data(), .ss_flags = 0, .ss_size = memory_.size()};
    makecontext(&own_, &Start, 0);
  }

  void Resume() {
    starting = this;
    Switch(caller_, own_, {memory_.data(), memory_.size()});
  }
  void Yield() { caller_stack_ = Switch(own_, caller_, caller_stack_); }

 private:
  struct Bounds {
    const void* low = nullptr;
    std::size_t size = 0;
  };

  static void Start() {
    Fiber& self = *starting;
    self.caller_stack_ = Arrive(nullptr);
    self.body_(self);
    self.Yield();
  }

  // Gives the stack that it was switched back from.
  static Bounds Switch(ucontext_t& from, const ucontext_t& to, [[maybe_unused]] Bounds target) {
    const FiberSwitch parked;
    void* fake_stack = nullptr;
#if MEMORY_ASAN
    __sanitizer_start_switch_fiber(&fake_stack, target.low, target.size);
#endif
    swapcontext(&from, &to);
    return Arrive(fake_stack);
  }

  static Bounds Arrive([[maybe_unused]] void* fake_stack) {
    Bounds previous;
#if MEMORY_ASAN
    __sanitizer_finish_switch_fiber(fake_stack, &previous.low, &previous.size);
#endif
    return previous;
  }

  static inline Fiber* starting = nullptr;

  std::function<void(Fiber&)> body_;
  std::vector<char> memory_ = std::vector<char>(1 << 19);
  FiberStack registered_{memory_.data(), memory_.size()};
  ucontext_t own_;
  ucontext_t caller_;
  Bounds caller_stack_;
};

class FibersTest : public testing::Test {
 protected:
  void TearDown() override { ExpectSoundHeap(); }

  ScopedHeap heap_;
};

TEST_F(FibersTest, AParkedFibersLocalsStayAliveAndInPlace) {
  int sum = 0;
  Fiber fiber([&](Fiber& self) {
    const ObjectPtr link = MakePtr<Link>(1, MakePtr<Link>(2));
    const int* interior = &MakePtr<Leaf>(4)->value;
    self.Yield();
    sum = link->value + link->next->value + *interior;
  });
  fiber.Resume();
  CollectExactly();
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 3);
  fiber.Resume();
  EXPECT_EQ(sum, 7);
}

TEST_F(FibersTest, AFiberMayCollectWhileItsThreadsOwnStackIsParked) {
  const Leaf* raw = MakePtr<Leaf>(6).Get();
  Fiber fiber([](Fiber& /*self*/) {
    const Leaf* own = MakePtr<Leaf>(1).Get();
    Collect({.move_all = true});
    Collect({.move_all = true});
    EXPECT_EQ(own->value, 1);
  });
  fiber.Resume();
  EXPECT_EQ(raw->value, 6);
}

TEST_F(FibersTest, AFiberMayWakeOnAnotherThreadEachTime) {
  constexpr int kHops = 50;
  int length = 0;
  Fiber fiber([&](Fiber& self) {
    ObjectPtr<Link> list;
    for (int hop = 0; hop < kHops; ++hop) {
      list = MakePtr<Link>(hop, list);
      self.Yield();
    }
    for (; list && list->value == kHops - 1 - length; list = list->next) ++length;
  });
  for (int hop = 0; hop <= kHops; ++hop) {
    if (hop % 2 == 0) {
      fiber.Resume();
    } else {
      Worker([&] { fiber.Resume(); });
    }
    CollectExactly();
  }
  EXPECT_EQ(length, kHops);
}

TEST_F(FibersTest, DroppingAParkedFiberLetsGoOfItsLocals) {
  {
    Fiber fiber([](Fiber& self) {
      const ObjectPtr leaf = MakePtr<Leaf>();
      self.Yield();
      KeepAlive(leaf);
    });
    fiber.Resume();
    CollectExactly();
    EXPECT_EQ(LiveObjects(), 1);
  }
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 0);
}

struct Task {
  // NOLINTBEGIN(readability-identifier-naming): the language chooses these names.
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  // NOLINTEND(readability-identifier-naming)

  std::coroutine_handle<promise_type> handle;
};

Task HoldAcrossSuspension(int& sum) {
  const RootPtr root = MakePtr<Link>(1);
  const PinnedPtr pin = MakePtr<Link>(2);
  Link* raw = pin.Get();
  co_await std::suspend_always();
  raw->next = MakePtr<Link>(4);
  co_await std::suspend_always();
  sum = root->value + raw->value + raw->next->value;
}

TEST_F(FibersTest, ACoroutineHoldsRootsAndPinsAcrossThreads) {
  int sum = 0;
  const Task task = HoldAcrossSuspension(sum);
  CollectExactly();
  {
    const Worker worker([&] { task.handle.resume(); });
  }
  CollectExactly();
  EXPECT_GE(GetStats().moved_objects, 2);
  task.handle.resume();
  EXPECT_EQ(sum, 7);
  CollectExactly();
  EXPECT_EQ(LiveObjects(), 0);
}

}  // namespace
}  // namespace Memory::Testing
