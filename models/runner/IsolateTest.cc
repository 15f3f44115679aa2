#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <thread>

#include "models/harness/Harness.h"
#include "models/program/Text.h"
#include "models/runner/Isolate.h"

extern "C" [[gnu::weak]] void __asan_init();

namespace Models {
namespace {

using testing::HasSubstr;

Program Sample() { return Parse("version 1\nnew r0 Node\ncollect move=all\n").program; }

// Does the damage while the sample is being watched, and checks that the sample gets the blame.
Finding FindingFor(void (*damage)(const WatchedRun&), Detail detail = Detail::kFull) {
  const Program program = Sample();
  const Finding finding = RunInChild([&] { damage(WatchedRun(program)); }, detail).value();
  EXPECT_EQ(finding.program.operations, program.operations);
  EXPECT_EQ(finding.program.provenance.build, BuildName());
  return finding;
}

TEST(Isolate, ASoundProgramGivesNoFinding) { EXPECT_FALSE(Replay(Sample())); }

TEST(Isolate, AnOracleKeepsItsOperationAndDifference) {
  const Finding finding = FindingFor([](const WatchedRun& run) { run.Fail("graph", 1, "lost"); });
  EXPECT_EQ(finding.Kind(), "graph");
  EXPECT_EQ(finding.Difference(), "lost");
  EXPECT_EQ(DescribeOperation(finding), "operation 2 (collect move=all)");
}

TEST(Isolate, AnAbortKeepsItsMessage) {
  const Finding finding = FindingFor([](const WatchedRun&) {
    std::fputs("a member is not reflected\n", stderr);
    std::abort();
  });
  EXPECT_EQ(finding.Kind(), kAbort);
  EXPECT_THAT(finding.Difference(), HasSubstr("a member is not reflected"));
}

TEST(Isolate, ATrapIsACrash) {
  EXPECT_EQ(FindingFor([](const WatchedRun&) { __builtin_trap(); }).Kind(), kCrash);
}

TEST(Isolate, SpinningAndBlockingAreBothHangs) {
  SetHangLimit(std::chrono::milliseconds(10));
  const auto spin = [](const WatchedRun&) {
    for (;;) std::this_thread::yield();
  };
  const auto block = [](const WatchedRun&) {
    for (;;) pause();
  };
  EXPECT_EQ(FindingFor(spin, Detail::kKindOnly).Kind(), kHang);
  EXPECT_EQ(FindingFor(block, Detail::kKindOnly).Kind(), kHang);
  SetHangLimit(kHangLimit);
}

TEST(Isolate, AKilledChildIsNotASuccess) {
  const std::optional<Finding> finding = RunInChild([] { raise(SIGKILL); });
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->Difference(), "the process ended: Killed");
}

TEST(ReplayCommand, NeverGivesAFileAsAnOption) {
  EXPECT_EQ(ReplayCommand("-a b.trace"), "./testbed replay './-a b.trace'");
}

class Sanitizers : public testing::Test {
  void SetUp() override {
    if (__asan_init == nullptr) GTEST_SKIP() << "This build has no AddressSanitizer.";
  }
};

TEST_F(Sanitizers, AnAddressErrorHasOneKindAtEitherDetail) {
  const auto overrun = [](const WatchedRun&) {
    const auto bytes = std::make_unique<char[]>(8);
    volatile char* volatile hidden = bytes.get();
    hidden[8] = 1;
  };
  const Finding finding = FindingFor(overrun);
  EXPECT_EQ(finding.Kind(), "heap-buffer-overflow");
  EXPECT_THAT(finding.log, HasSubstr("WRITE of size 1"));
  EXPECT_EQ(FindingFor(overrun, Detail::kKindOnly).Kind(), finding.Kind());
}

TEST_F(Sanitizers, UndefinedBehaviorIsAFinding) {
  const Finding finding = FindingFor([](const WatchedRun&) {
    volatile int largest = INT_MAX;
    largest = largest + 1;
  });
  EXPECT_EQ(finding.Kind(), kUndefinedBehavior);
}

TEST_F(Sanitizers, ALeakIsAFinding) {
  const Finding finding = FindingFor([](const WatchedRun& run) {
    // Many, since the stack may still name the last few.
    for (int i = 0; i < 100; ++i) [[maybe_unused]]
      int* volatile lost = new int;
    run.CheckForLeaks();
  });
  EXPECT_EQ(finding.Kind(), kLeak);
}

}  // namespace
}  // namespace Models
