// A destructor uses the Vectors and Functions of its own object, which die with it.

#include <memory>
#include <string>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

const std::string kLine = "a line that is too long to be stored inline";

struct Outbox {
  explicit Outbox(std::function<void(Outbox&)> last_words = [](Outbox& /*self*/) {})
      : last_words(std::move(last_words)) {}
  ~Outbox() { last_words(*this); }

  std::function<void(Outbox&)> last_words;
  Vector<std::string> lines;
  Vector<Vector<std::string>> pages;
  Vector<ObjectPtr<Leaf>> leaves;
  Vector<Function<std::string()>> callbacks;
  Function<std::string()> callback;
  MEMORY_REFLECT(Outbox, last_words, lines, pages, leaves, callbacks, callback);
};

enum Kind { kCollect, kYoung, kSmallestSteps, kWithNoMemory };

class DyingPointersTest : public HeapTest, public testing::WithParamInterface<Kind> {
 protected:
  // Its dependents are made both before it and after it, so no order of addresses can help.
  ObjectPtr<Outbox> MakeOutbox(const std::function<void(Outbox&)>& last_words) {
    Vector<std::string> lines(3, kLine);
    const Function<std::string()> callback = [line = kLine, token = token_] { return line; };
    const ObjectPtr outbox = MakePtr<Outbox>([this, last_words](Outbox& self) {
      ++deaths_;
      last_words(self);
    });
    outbox->lines = std::move(lines);
    outbox->callback = callback;
    outbox->pages.resize(2, Vector<std::string>(1000, kLine));
    outbox->callbacks.push_back(
        Bind([](const Vector<std::string>& bound) { return bound[0]; }, outbox->lines));
    outbox->leaves = {survivor_, MakePtr<Leaf>()};
    return outbox;
  }

  static void ExpectWhole(const Outbox& outbox) {
    ASSERT_EQ(outbox.lines.size() + outbox.pages.size() + outbox.leaves.size(), 7);
    EXPECT_EQ(outbox.lines[2], kLine);
    EXPECT_EQ(outbox.pages[1][999], kLine);
    EXPECT_EQ(outbox.callback(), kLine);
    EXPECT_EQ(outbox.callbacks[0](), kLine);
    EXPECT_EQ(outbox.leaves[0]->value, 7);
    EXPECT_FALSE(outbox.leaves[1]) << "it died in the same cycle";
  }

  void RunACycle() {
    if (GetParam() == kCollect) CollectExactly();
    if (GetParam() == kYoung) YoungCycle();
    if (GetParam() == kSmallestSteps) inspector.StartCycle(MovePolicy::kAll);
    if (GetParam() == kWithNoMemory) {
      inspector.StartCycle(MovePolicy::kNone);
      inspector.FailAllocation(1, true);
    }
    while (inspector.GetPhase() != Phase::kIdle) inspector.StepWork(1);
    inspector.FailAllocation(0, false);
    ExpectSoundHeap();
    EXPECT_EQ(deaths_, 1);
  }

  void ExpectNothingLeft() {
    CollectExactly();
    EXPECT_EQ(LiveObjects(), 1);
    EXPECT_EQ(token_.use_count(), 1);
  }

  int deaths_ = 0;
  const std::shared_ptr<int> token_ = std::make_shared<int>();
  const RootPtr<Leaf> survivor_ = MakePtr<Leaf>(7);
};

INSTANTIATE_TEST_SUITE_P(Cycles, DyingPointersTest,
                         testing::Values(kCollect, kYoung, kSmallestSteps, kWithNoMemory));

TEST_P(DyingPointersTest, ADestructorReadsItsVectorsAndCallsItsFunctions) {
  MakeOutbox(ExpectWhole);
  RunACycle();
  EXPECT_EQ(LiveObjects(), 1);
  EXPECT_EQ(token_.use_count(), 1);
}

TEST_P(DyingPointersTest, ADestructorChangesItsVectors) {
  MakeOutbox([&](Outbox& self) {
    inspector.FailAllocation(0, false);
    self.lines.resize(50, kLine);
    self.pages.erase(self.pages.begin());
    self.pages.emplace_back().push_back(self.lines[0]);
    self.pages.push_back(self.pages[0]);
    self.callbacks.clear();
    EXPECT_EQ(self.pages[1][0] + self.pages[2][999], kLine + kLine);
  });
  RunACycle();
  ExpectNothingLeft();
}

TEST_P(DyingPointersTest, ADestructorGivesThemToASurvivor) {
  RootPtr heir = MakePtr<Outbox>();
  MakeOutbox([&](Outbox& self) {
    heir->lines = std::move(self.lines);
    heir->pages.swap(self.pages);
    heir->leaves = std::move(self.leaves);
    heir->callbacks = std::move(self.callbacks);
    heir->callback = self.callback;
  });
  RunACycle();
  ExpectWhole(*heir);
  YoungCycle();
  Churn([&] { ExpectWhole(*heir); });
  heir.Reset();
  ExpectNothingLeft();
}

TEST_P(DyingPointersTest, ADestructorGivesPartsOfThemToNewObjectsAndContainers) {
  RootPtr<Vector<std::string>> page;
  RootPtr queue = MakePtr<std::vector<Function<std::string()>>>();
  MakeOutbox([&](Outbox& self) {
    inspector.FailAllocation(0, false);
    page = MakePtr<Vector<std::string>>(std::move(self.pages[1]));
    queue->push_back(self.callbacks[0]);
  });
  RunACycle();
  EXPECT_EQ(token_.use_count(), 1);
  YoungCycle();
  Churn([&] { EXPECT_EQ(page->back() + queue->at(0)(), kLine + kLine); });
  page = nullptr;
  queue = nullptr;
  ExpectNothingLeft();
}

TEST_P(DyingPointersTest, TheDestructorOfAnElementReadsItsOwnVector) {
  struct Entry {
    ~Entry() {
      if (!lines.empty()) *read = lines[0];
    }
    std::string* read = nullptr;
    Vector<std::string> lines;
    MEMORY_REFLECT(Entry, read, lines);
  };
  std::string read;
  Vector<std::string> lines{kLine};
  Vector<Entry> entries(1);
  entries[0].read = &read;
  entries[0].lines = std::move(lines);
  (void)MakeCounted(deaths_);
  RunACycle();
  EXPECT_EQ(read, kLine);
}

TEST_P(DyingPointersTest, ADestructorGivesAwayAStandardContainerOfFunctions) {
  using Callbacks = std::vector<Function<std::string()>>;
  struct Queue {
    ~Queue() { heir->swap(callbacks); }
    Callbacks* heir = nullptr;
    Callbacks callbacks;
    MEMORY_REFLECT(Queue, heir, callbacks);
  };
  RootPtr heir = MakePtr<Callbacks>();
  const ObjectPtr queue = MakePtr<Queue>();
  queue->heir = heir.Get();
  queue->callbacks.emplace_back([line = kLine, token = token_] { return line; });
  (void)MakeCounted(deaths_);
  RunACycle();
  YoungCycle();
  Churn([&] { EXPECT_EQ(heir->at(0)(), kLine); });
  heir.Reset();
  ExpectNothingLeft();
}

TEST_P(DyingPointersTest, AnElementsDestructorCallsAFunctionThatItSharesWithItsOwner) {
  struct Guard {
    ~Guard() {
      if (done) done();
    }
    Function<void()> done;
    MEMORY_REFLECT(Guard, done);
  };
  struct Job {
    ~Job() { ++*deaths; }
    int* deaths = nullptr;
    Function<void()> done;
    Vector<Guard> guards;
    MEMORY_REFLECT(Job, deaths, done, guards);
  };
  std::string said;
  Vector<Guard> guards(1);  // In an older pool than its owner, so that the owner is found first.
  const ObjectPtr job = MakePtr<Job>();
  job->guards = std::move(guards);
  job->deaths = &deaths_;
  job->done = [&said, line = kLine] { said += line; };
  job->guards[0].done = job->done;
  RunACycle();
  ExpectNothingLeft();
  EXPECT_EQ(said, kLine);
}

}  // namespace
}  // namespace Memory::Testing
