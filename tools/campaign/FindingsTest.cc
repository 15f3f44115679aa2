#include "tools/campaign/CampaignFixture.h"

namespace Campaign {
namespace {

using testing::HasSubstr;

class Findings : public CampaignFixture {
 protected:
  std::vector<std::string> Each(const char* field) {
    std::vector<std::string> values;
    const Json report = Report();
    for (const Json& finding : report.at("findings")) values.push_back(finding.at(field));
    return values;
  }

  void CopyVersion1() {
    fs::copy("tools/campaign/testdata/version-1", campaign_, fs::copy_options::recursive);
  }
};

class EachKind : public Findings,
                 public testing::WithParamInterface<std::pair<std::string, std::string>> {};

TEST_P(EachKind, IsOneMinimisedFindingThoughBothBuildsMeetIt) {
  const auto& [bug, kind] = GetParam();
  bugs_ = bug;
  Seed("padding." + bug);
  ASSERT_EQ(Fuzz({"--timeout", kind == "hang" ? "1s" : "60s"}).exit_code, 1);
  const Json findings = Report()["findings"];
  ASSERT_EQ(findings.size(), 1U) << findings;
  EXPECT_EQ(findings[0]["failure"], kind);
  EXPECT_EQ(findings[0]["reproduces"], true);
  EXPECT_EQ(Models::ReadFile(findings[0]["file"].get<std::string>()), bug);
  EXPECT_THAT(findings[0]["replay"], HasSubstr("//fuzz/allocator:allocator_fuzz_bin -- -timeout="));
}

INSTANTIATE_TEST_SUITE_P(Kinds, EachKind,
                         testing::Values(std::pair("HANG!!!!", "hang"),
                                         std::pair("LEAK!!!!", "leak"),
                                         std::pair("HUGE!!!!", "out-of-memory")));

TEST_F(Findings, OneThatBreaksTheReplayIsKeptAsBytes) {
  Mock("replay", "exit 77");
  bugs_ = "WRONG!!!";
  Seed("padding.WRONG!!!", "collector");
  EXPECT_EQ(Fuzz().exit_code, 1);
  EXPECT_THAT(Each("failure"), testing::ElementsAre("contents"));
}

TEST_F(Findings, AShallowBugHidesNoOtherAndIsOneFindingForEachTarget) {
  bugs_ = "SHALLOW WRONG!!!";
  Seed("WRONG!!!");
  const Cli::Process process{{kTestbed, "fuzz", "--dir", campaign_, "--jobs", "4", "--time", "1h"},
                             Environment(),
                             {},
                             folder_ / "out"};
  struct Enough {};
  const auto stop_when_enough = [&](size_t) {
    if (!Folder::IsCampaign(campaign_)) return;
    const Folder folder = Folder::Open(campaign_);
    const std::vector<Finding> found = Ledger(folder).Read().findings;
    if (found.size() >= 3 && std::ranges::max(found, {}, &Finding::hits).hits > 20) throw Enough();
  };
  EXPECT_THROW(Cli::RunAll({&process, 1}, 1, stop_when_enough), Enough);
  EXPECT_THAT(Each("failure"), testing::UnorderedElementsAre("shallow", "shallow", "contents"));
  EXPECT_LE(FilesIn(campaign_ / "findings").size(), 3 * 3 * kMaxVariants);
}

TEST_F(Findings, AreRecheckedPromotedAndTheirInputsReturnWithNewCode) {
  ASSERT_EQ(Execute({"/bin/sh", "-c", R"(cd "$0" && git init -q &&
      git -c user.name=test -c user.email=test@localhost commit -q --allow-empty -m start &&
      git rev-parse --short=12 HEAD | tr -d '\n' >.git/short)",
                     checkout_},
                    {})
                .exit_code,
            0);
  bugs_ = "WRONG!!!";
  Seed("padding.WRONG!!!");
  ASSERT_EQ(Fuzz().exit_code, 1);
  EXPECT_THAT(Each("commit"), testing::ElementsAre(Models::ReadFile(checkout_ / ".git/short")));
  EXPECT_EQ(Report()["corpus"]["allocator"]["set_aside"], 1);
  EXPECT_EQ(Command({"findings", campaign_, "--recheck"}).exit_code, 1);

  EXPECT_EQ(Command({"findings", campaign_, "--promote", "1", "--name", "wrong"}).exit_code, 0);
  EXPECT_EQ(Models::ReadFile(checkout_ / "fuzz/allocator/corpus/wrong"), "WRONG!!!");

  bugs_ = "";
  EXPECT_EQ(Command({"findings", campaign_, "--recheck"}).exit_code, 0);
  EXPECT_THAT(Each("status"), testing::ElementsAre("fixed"));
  Mock("replay", "exit 0 # New code.");
  EXPECT_EQ(Fuzz({}, "1ms").exit_code, 0);
  EXPECT_EQ(Report()["corpus"]["allocator"]["set_aside"], 0);

  bugs_ = "WRONG!!!";
  EXPECT_EQ(Command({"findings", campaign_, "--recheck"}).exit_code, 1);
  EXPECT_EQ(Command({"findings", campaign_, "--dismiss", "1"}).exit_code, 0);
}

TEST_F(Findings, OneThatNeverRepeatedIsReopenedByAFailureThatDoes) {
  const Folder folder = Folder::OpenOrCreate(campaign_);
  const auto record = [&](size_t size, bool reproduces) {
    Evidence evidence;
    evidence.target = "allocator";
    evidence.has_input = true;
    evidence.contents = std::string(size, 'x');
    evidence.variant.kind = "crash";
    evidence.variant.size = size;
    evidence.variant.reproduces = reproduces;
    evidence.variant.cause.symptoms = {"crash:"};
    Ledger(folder).Record(evidence, {});
  };
  // Each is smaller than the last, so they fill the finding.
  for (size_t size = kMaxVariants; size > 0; --size) record(size, false);
  ASSERT_EQ(Command({"findings", campaign_, "--dismiss", "1"}).exit_code, 0);
  record(50, false);
  EXPECT_THAT(Each("status"), testing::ElementsAre("dismissed"));
  record(40, true);
  EXPECT_THAT(Each("status"), testing::ElementsAre("open"));
  EXPECT_EQ(Report()["findings"][0]["reproduces"], true);

  ASSERT_EQ(Command({"findings", campaign_, "--dismiss", "1"}).exit_code, 0);
  record(30, true);
  EXPECT_THAT(Each("status"), testing::ElementsAre("dismissed"));
}

TEST_F(Findings, AVersion1FolderOpensRechecksAndResumes) {
  CopyVersion1();
  const Json report = Report();
  EXPECT_EQ(report["version"], 1);
  EXPECT_GT(report["corpus"]["collector"]["inputs"], 0);
  EXPECT_GT(report["targets"]["collector checked"]["programs"], 0);
  EXPECT_THAT(Each("status"), testing::ElementsAre("open", "open"));
  EXPECT_THAT(Each("replay"), testing::Each(testing::StartsWith("./testbed replay '")));

  // Its bugs were planted, so the real collector holds.
  InstallInBothBuilds("replay", fs::canonical("models/runner/replay"));
  EXPECT_EQ(Command({"findings", campaign_, "--recheck"}).exit_code, 0);
  Mock("replay", "exit 0");
  EXPECT_EQ(Fuzz({}, "1ms").exit_code, 0);
  EXPECT_GT(Report()["seconds"], report["seconds"]);
}

TEST_F(Findings, CompiledProgramsTakeATurnAndTheirFindingsAreGroupedAndPromoted) {
  MockCompiled(FindCompiled("first") + FindCompiled("second") + "exit 1");
  ASSERT_EQ(Command({"fuzz", "--dir", campaign_, "--jobs", "2", "--time", "9s"}).exit_code, 1);
  EXPECT_THAT(Each("target"), testing::ElementsAre("compiled", "compiled"));
  EXPECT_GT(Report()["targets"]["compiled programs"]["programs"], 0);
  EXPECT_THAT(Each("replay")[0], HasSubstr("testbed replay"));
  ASSERT_EQ(Command({"findings", campaign_, "--promote", "1", "--name", "lost"}).exit_code, 0);
  EXPECT_THAT(Models::ReadFile(checkout_ / "fuzz/compiled/lost.cpp"), HasSubstr("the source"));
}

TEST_F(Findings, PromotingATraceOverwritesNothingAndStaysInTheRegressions) {
  CopyVersion1();
  const auto promote = [&](const char* id, const char* name) {
    return Command({"findings", campaign_, "--promote", id, "--name", name});
  };
  ASSERT_EQ(promote("1", "first").exit_code, 0);
  EXPECT_THAT(promote("2", "first").errors, HasSubstr("exists already"));
  EXPECT_THAT(promote("2", "../second").errors, HasSubstr("--name must be"));
  EXPECT_THAT(promote("3", "third").errors, HasSubstr("no finding 3"));
  EXPECT_EQ(Models::ReadFile(checkout_ / "fuzz/regressions/first.trace"),
            Models::ReadFile(Each("file")[0]));
}

TEST_F(Findings, ALaterOrDamagedFolderIsRefusedAndLeftAlone) {
  fs::create_directory(campaign_);
  for (const auto& [contents, cause] :
       {std::pair(R"({"version": 2, "seconds": []})", "is version 2"),
        std::pair("{", "is damaged")}) {
    Models::WriteFile(campaign_ / "campaign.json", contents);
    EXPECT_THAT(Command({"findings", campaign_}).errors, HasSubstr(cause));
    EXPECT_EQ(Fuzz().exit_code, 2);
    EXPECT_EQ(Models::ReadFile(campaign_ / "campaign.json"), contents);
  }
}

}  // namespace
}  // namespace Campaign
