#include <gtest/gtest.h>

#include "models/program/Text.h"
#include "tools/campaign/Cause.h"
#include "tools/campaign/Ledger.h"
#include "tools/cli/Process.h"

namespace Campaign {
namespace {

class Grouping : public testing::Test {
 protected:
  // Gives the number of findings afterwards.
  size_t Record(const std::string& operations, const std::string& symptom,
                const std::string& snapshot = "first") {
    const Models::Parsed parsed = Models::Parse("version 1\n" + operations);
    EXPECT_FALSE(parsed.error) << operations;
    Evidence evidence;
    evidence.target = "collector";
    evidence.variant.snapshot.id = snapshot;
    evidence.variant.cause = CauseOf(parsed.program);
    evidence.variant.cause.symptoms = {symptom};
    ledger_.Record(evidence, {});
    return ledger_.Read().findings.size();
  }

  Cli::Scratch scratch_;
  const Folder folder_ = Folder::OpenOrCreate(scratch_.NewFolder());
  const Ledger ledger_{folder_};
};

TEST_F(Grouping, OneBugMayTripSeveralOraclesAtSeveralOperations) {
  Record("new w0 Node\ncollect", "liveness");
  Record("new r0 Node\ncopy w0 r0\nuntil sweep", "dangling");
  EXPECT_EQ(Record("new w1 Tracked\nstart\nstep 3", "use-after-poison"), 1U);
  EXPECT_EQ(ledger_.Read().findings[0].hits, 3U);
}

TEST_F(Grouping, TwoBugsMayTripOneOracle) {
  Record("new w0 Node", "graph");
  EXPECT_EQ(Record("new r0 Deque\ninsert r0.0 r0", "graph"), 2U);
}

TEST_F(Grouping, ABugThatNeedsNothingRareDoesNotSwallowAnother) {
  Record("new r0 Node\nstore r0.0 r0", "dangling");
  EXPECT_EQ(Record("new r0 Deque\nstore r0.0 r0", "dangling"), 1U);
  EXPECT_EQ(Record("new p0 Node", "structure"), 2U);
  EXPECT_EQ(Record("new r0 Node\ndrop r0", "accounting"), 3U);
}

TEST_F(Grouping, AFailureThatTiesTwoFindingsJoinsThem) {
  Record("new r0 Tracked", "lifetime");
  ASSERT_EQ(Record("new r0 Named", "leak"), 2U);
  EXPECT_EQ(Record("new r0 Named", "lifetime"), 2U);
  EXPECT_EQ(Record("new r0 Node", "lifetime"), 1U);
  EXPECT_EQ(ledger_.Read().findings[0].hits, 4U);
}

TEST_F(Grouping, AFixedBugExplainsNothingInLaterCode) {
  Record("new w0 Node", "graph");
  ledger_.Update([](Index& index) { index.findings[0].variants[0].fixed_in = "abc"; });
  EXPECT_EQ(Record("new w0 Node", "graph"), 1U);
  EXPECT_FALSE(IsOpen(ledger_.Read().findings[0]));
  EXPECT_EQ(Record("new w0 Node", "graph", "second"), 2U);
}

TEST_F(Grouping, VariantsAreBounded) {
  for (int i = 0; i < 30; ++i) Record("new w0 Node", std::to_string(i));
  EXPECT_EQ(ledger_.Read().findings[0].variants.size(), kMaxVariants);
}

}  // namespace
}  // namespace Campaign
