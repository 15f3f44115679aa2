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
                const std::set<std::string>& moving = {"never"},
                const std::string& snapshot = "first") {
    Models::Parsed parsed = Models::Parse("version 1\n" + operations);
    EXPECT_FALSE(parsed.error) << operations;
    parsed.program.provenance.oracle = symptom;
    Evidence evidence;
    evidence.target = "collector";
    evidence.variant.snapshot.id = snapshot;
    evidence.variant.cause = CauseOf(parsed.program);
    evidence.variant.cause.symptoms = {symptom};
    evidence.variant.cause.moving = moving;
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

TEST_F(Grouping, SeveralTypesMayExposeOneBug) {
  Record("new r0 Deque", "structure");
  EXPECT_EQ(Record("new r0 Queue", "structure"), 1U);
}

TEST_F(Grouping, TwoBugsMayTripOneOracle) {
  Record("new w0 Node", "graph");
  EXPECT_EQ(Record("new r0 Deque\ninsert r0.0 r0", "graph"), 2U);
}

// These are what the fuzzers found with both bugs planted.
TEST_F(Grouping, LostOverflowAndMovingByBytesAreTwoFindings) {
  const std::set<std::string> any_moving = {"one-cycle", "two-cycle"};
  Record("new r0 SelfPointing", "graph", any_moving);
  Record("new r0 Monster", "use-after-poison", any_moving);
  Record("heap worklist=1\nnew r0 Node\nstep 0\nnew r0 Node", "structure", {});
  Record("heap worklist=1\nroots 1\nnew r0 Node", "liveness");
  EXPECT_EQ(Record("new r0 Deep", "liveness", any_moving), 2U);
}

TEST_F(Grouping, StaleMembersAndMovedPinsAreTwoFindings) {
  const std::set<std::string> any_moving = {"one-cycle", "two-cycle"};
  Record("new r0 PointerArray", "dangling storage", any_moving);
  Record("new r0 Node\nstore r0.0 r0", "dangling slot", any_moving);
  Record("actor r0 construct=allocate", "dangling slot", any_moving);
  Record("new s0 Node\ncollect", "dangling register", any_moving);
  EXPECT_EQ(Record("new p0 Node", "structure", any_moving), 2U);
}

TEST_F(Grouping, AHangIsNotDamage) {
  Record("new r0 Aligned64", "hang");
  EXPECT_EQ(Record("new r0 Aligned16", "use-after-poison"), 2U);
}

TEST_F(Grouping, AFailureThatTiesTwoFindingsJoinsThem) {
  Record("new r0 Tracked", "lifetime");
  ASSERT_EQ(Record("new w0 Node", "liveness"), 2U);
  EXPECT_EQ(Record("new r0 Node", "liveness"), 1U);
  EXPECT_EQ(ledger_.Read().findings[0].hits, 3U);
}

TEST_F(Grouping, AFixedBugExplainsNothingInLaterCode) {
  Record("new w0 Node", "graph");
  ledger_.Update([](Index& index) { index.findings[0].variants[0].fixed_in = "abc"; });
  EXPECT_EQ(Record("new w0 Node", "graph"), 1U);
  EXPECT_FALSE(IsOpen(ledger_.Read().findings[0]));
  EXPECT_EQ(Record("new w0 Node", "graph", {"never"}, "second"), 2U);
}

TEST_F(Grouping, VariantsAreBounded) {
  for (int i = 0; i < 30; ++i) Record("new w0 Node", std::to_string(i));
  EXPECT_EQ(ledger_.Read().findings[0].variants.size(), kMaxVariants);
}

}  // namespace
}  // namespace Campaign
