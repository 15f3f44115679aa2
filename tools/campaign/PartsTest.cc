#include <gtest/gtest.h>

#include <algorithm>

#include "tools/campaign/FuzzerLog.h"
#include "tools/campaign/Processes.h"
#include "tools/campaign/Targets.h"

namespace Campaign {
namespace {

TEST(Lanes, GetTheirSharesHoweverLongTheirTurnsAre) {
  std::vector<double> used(AllLanes().size());
  const double turns[] = {0.1, 120, 12, 1};
  for (double total = 0; total < 100'000;) {
    const size_t lane = NextLane(used, 0);
    used[lane] += turns[lane];
    total += turns[lane];
  }
  EXPECT_NEAR(used[0], 45'000, 200);
  EXPECT_NEAR(used[1], 45'000, 200);
  EXPECT_NEAR(used[2], 5'000, 200);
  EXPECT_NEAR(used[3], 5'000, 200);
}

TEST(MemorySamples, StayFewAndEvenAndKeepTheirPeak) {
  std::vector<MemorySample> samples;
  for (int second = 1; second <= 10'000; ++second) {
    AddSample(samples, {double(second), 1, second == 777 ? 99U : 1U});
  }
  ASSERT_EQ(samples.size(), kMaxSamples);
  EXPECT_EQ(std::ranges::count(samples, 99U, &MemorySample::workers_kilobytes), 1);
  EXPECT_NEAR(samples[kMaxSamples / 2].seconds, 5'000, 1'500);
}

TEST(FuzzerLog, GivesTheLatestFigures) {
  const FuzzerFigures figures = FiguresIn(
      "INFO: Seed: 1\n#2\tINITED cov: 5 ft: 6 corp: 1/1b exec/s: 0 rss: 30Mb\n"
      "#512\tNEW    cov: 90 ft: 130 corp: 9/80b lim: 4096 exec/s: 256 rss: 40Mb\n#6");
  EXPECT_TRUE(figures.loaded);
  EXPECT_EQ(figures.programs, 512U);
  EXPECT_EQ(figures.programs_a_second, 256U);
  EXPECT_EQ(figures.edges, 90U);
  EXPECT_EQ(figures.features, 130U);
}

TEST(FuzzerLog, GivesTheReasonForAnAbort) {
  const Models::Provenance failure = FailureIn(
      "INFO: Seed: 1\n#2\tINITED cov: 5 exec/s: 0\nA stale pointer.\n\nASSERTION FAILED: abort\n"
      "In the checked build, at operation 1 (drop r0): Aborted\n==1== ERROR: libFuzzer: deadly "
      "signal");
  EXPECT_EQ(failure.oracle, "abort");
  EXPECT_EQ(failure.difference, "A stale pointer.");
}

}  // namespace
}  // namespace Campaign
