#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "models/runner/Finding.h"
#include "properties/allocator/Finding.h"
#include "properties/allocator/Programs.h"

namespace AllocatorModel {
namespace {

using enum Opcode;

// rc::check would draw a seed of its own, whatever Bazel or `./testbed check --seed` asks for.
bool Holds(const std::function<void()>& property) {
  const char* const seed = std::getenv("TEST_RANDOM_SEED");
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result = rc::detail::checkProperty(
      rc::detail::toProperty([&] { property(); }), {},
      {.seed = seed == nullptr ? 0 : std::strtoull(seed, nullptr, 10)}, silent);
  if (result.is<rc::detail::SuccessResult>()) return true;
  rc::detail::printResultMessage(result, std::cerr);
  return false;
}

void ExpectAgreement(const rc::Gen<Program>& programs) {
  // Shrinking ends with the smallest failure, so the last one seen is the one to keep.
  std::optional<std::pair<Failure, Program>> last;
  const bool held = Holds([&] {
    const Program program = *programs;
    const Checker checker = RunOrSaveCrash(program);
    if (!checker.failure) return;
    last = {*checker.failure, program};
    RC_FAIL(checker.failure->check);
  });
  EXPECT_TRUE(held) << '\n' << (last ? SaveFinding(last->first, last->second) : "");
}

TEST(AllocatorProperties, ObjectsAreAlignedIntactAndDestroyedOnce) {
  ExpectAgreement(Programs({kCreate, kCreate, kCreate, kDestroy, kToggleHook}, kSlotCount));
}

TEST(AllocatorProperties, TheQuarantineKeepsTheNewestWithinItsLimit) {
  ExpectAgreement(Programs({kAlloc, kAlloc, kRelease, kRelease, kSetQuarantineLimit}, 2));
}

// Round sizes and limits, so that the quarantine is often exactly full.
TEST(AllocatorProperties, AnExactFitStaysInQuarantine) {
  ExpectAgreement(
      rc::gen::map(Programs({kAlloc, kRelease, kSetQuarantineLimit}, 1), [](Program program) {
        for (Operation& op : program)
          op = {op.opcode, op.slot, static_cast<std::uint8_t>(op.a / 32 * 32), 0};
        return program;
      }));
}

TEST(AllocatorProperties, MisuseIsNamedAndNothingElseIs) { ExpectAgreement(AnyPrograms()); }

TEST(AllocatorProperties, TheGeneratorReachesEveryCase) {
  std::set<std::string_view> reached;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    reached.merge(
        RunOrSaveCrash(AnyPrograms()(rc::Random({seed, 1, 2, 3}), rc::kNominalSize).value())
            .reached);
  }
  EXPECT_THAT(reached, testing::UnorderedElementsAre(
                           "none", "overrun", "underrun", "write-after-free", "double-free",
                           "foreign-pointer", "interior-pointer", "wrong-size", "eviction",
                           "more-leaks-than-are-listed", "throw"));
}

// The tests that draw programs must not see the changed seed, so this runs in a child process.
void CompareSeeds() {
  const auto drawn_with = [](const char* seed) {
    setenv("TEST_RANDOM_SEED", seed, 1);
    std::vector<int> drawn;
    Holds([&] { drawn.push_back(*rc::gen::arbitrary<int>()); });
    return drawn;
  };
  const std::vector<int> first = drawn_with("1");
  std::_Exit(drawn_with("1") == first && drawn_with("2") != first ? 0 : 1);
}

TEST(AllocatorSeedDeathTest, TheSeedDecidesWhatIsDrawn) {
  EXPECT_EXIT(CompareSeeds(), testing::ExitedWithCode(0), "");
}

// Runs in a child process, which keeps the changed environment to itself.
void SaveADifferenceAndReadItBack(const std::filesystem::path& folder) {
  unsetenv("TEST_UNDECLARED_OUTPUTS_DIR");
  unsetenv(Models::kPackagedVariable);
  setenv("TESTBED_FINDINGS_DIR", folder.c_str(), 1);
  const Program program = {
      {kAlloc, 0, 8, 0}, {kAlloc, 1, 8, 0}, {kRelease, 0, 0, 0}, {kRelease, 1, 0, 0}};
  Memory::AllocatorDetail::GuardedHeap heap;
  heap.SetQuarantineLimit(0);  // The model is not told.
  std::cerr << SaveFinding(Run(program, heap).failure.value(), program);

  std::ifstream file(std::filesystem::directory_iterator(folder)->path(), std::ios::binary);
  const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  std::filesystem::remove_all(folder);
  std::_Exit(Decode(bytes) == program ? 0 : 1);
}

TEST(AllocatorFindingDeathTest, ADifferenceIsPrintedAndSaved) {
  EXPECT_EXIT(SaveADifferenceAndReadItBack(testing::TempDir() + "/allocator's finding " +
                                           std::to_string(getpid())),
              testing::ExitedWithCode(0),
              "^ASSERTION FAILED: allocator-quarantine\n"
              "At operation 3: quarantined_blocks is 1, but should be 2.\n"
              "   0  alloc g0 size=8 align=1 raw\n.*"
              "//fuzz/allocator:allocator_fuzz_bin -- '.*/allocator'\\\\''s finding "
              "[0-9]+/allocator-quarantine-[0-9a-f]+'\n$");
}

}  // namespace
}  // namespace AllocatorModel
