#include <csignal>
#include <thread>

#include "tools/campaign/CampaignFixture.h"
#include "tools/campaign/Corpus.h"
#include "tools/cli/Stopwatch.h"

namespace Campaign {
namespace {

using testing::HasSubstr;

class Campaign : public CampaignFixture {
 protected:
  State Saved() { return Folder::Open(campaign_).LoadState(); }
  Corpus CorpusOf(const char* target) { return {Folder::Open(campaign_), TargetNamed(target)}; }

  // Every process of a campaign inherits its lock, so it is free only when all have ended.
  bool EveryProcessEnds() {
    for (const Cli::Stopwatch waited; Lock::IsHeld(Folder::Open(campaign_).RunLock());) {
      if (waited.Seconds() > 60) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return true;
  }
};

TEST_F(Campaign, ReportsEveryLaneItsMemoryAndTheStatesNeverReached) {
  const Result result = Fuzz();
  ASSERT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("1 of 2 reached. Never reached:\n  pin during move\n"));
  const Json report = Report();
  EXPECT_EQ(report["status"], "finished");
  for (const Lane& lane : AllLanes()) EXPECT_GT(report["targets"][lane.Name()]["programs"], 0);
  EXPECT_GT(report["corpus"]["collector"]["inputs"], 0);
  EXPECT_GT(report["memory"][0]["workers_kilobytes"], 0);
  EXPECT_GT(report["memory"][0]["supervisor_kilobytes"], 0);
}

class Stopping : public Campaign, public testing::WithParamInterface<int> {};

TEST_P(Stopping, LeavesNoProcessAndResumesWithItsOwnPrograms) {
  std::vector<std::string> found;
  const Result stopped = During(
      [&] {
        // What the fuzzer has found in its present turn, and nobody has collected.
        found.clear();
        for (const fs::path& file : FilesIn(campaign_ / "work/0/collector")) {
          std::error_code replaced;
          if (fs::file_size(file, replaced) == 1) found.push_back(Models::ReadFile(file));
        }
        return !found.empty() && Saved().run_seconds > 0;
      },
      [&](pid_t supervisor) { kill(supervisor, GetParam()); });
  EXPECT_EQ(stopped.exit_code, 128 + GetParam());
  ASSERT_TRUE(EveryProcessEnds());
  EXPECT_EQ(Report()["status"], "stopped");

  fs::remove_all(programs_);
  const double spent = Saved().run_seconds;
  const Result resumed =
      During([&] { return Saved().run_seconds > spent; }, [](pid_t pid) { kill(pid, SIGINT); });
  EXPECT_THAT(resumed.output, HasSubstr("Resuming"));
  EXPECT_EQ(Saved().run_seconds, Saved().seconds);
  for (const std::string& input : found) EXPECT_FALSE(CorpusOf("collector").Add(input));
}

INSTANTIATE_TEST_SUITE_P(Signals, Stopping, testing::Values(SIGINT, SIGKILL));

TEST_F(Campaign, AKillDuringMinimisingLosesNeitherTheFailureNorAGrandchild) {
  bugs_ = "WRONG!!!";
  Seed(bugs_, "collector");
  const Path started = folder_ / "started";
  Mock("replay", "sleep 600 & touch " + started.native() + "; wait");
  During([&] { return fs::exists(started); }, [](pid_t pid) { kill(pid, SIGKILL); });
  ASSERT_TRUE(EveryProcessEnds());
  EXPECT_EQ(Report()["waiting_failures"], 1);
  EXPECT_EQ(Report()["verdict"], "finding");

  // Only the saved failure can bring the bug back.
  for (const Path& folder : {checkout_ / "fuzz/corpus", campaign_ / "corpus"})
    fs::remove_all(folder);
  Mock("replay", "exit 0");
  EXPECT_EQ(Command({"fuzz", "--dir", campaign_, "--time", "1ms", "--rebuild"}).exit_code, 1);
  EXPECT_EQ(Report()["findings"].size(), 1U);
  EXPECT_EQ(Report()["waiting_failures"], 0);
}

TEST_F(Campaign, RefusesASecondCampaignButReportsOnTheFirst) {
  During([&] { return Saved().run_seconds > 0; },
         [&](pid_t first) {
           const Result second = Fuzz();
           EXPECT_EQ(second.exit_code, 2);
           EXPECT_THAT(second.errors, HasSubstr("another campaign is running"));
           EXPECT_EQ(Report()["status"], "running");
           kill(first, SIGTERM);
         });
}

TEST_F(Campaign, ShowsProgressOnATerminal) {
  const Result result =
      Execute({"/usr/bin/script", "-qec", "tools/cli/testbed fuzz --time 2s --jobs 1 --dir $DIR",
               "/dev/null"},
              [&] {
                auto environment = Environment();
                environment.insert({{"DIR", folder_ / "plain"}, {"SHELL", "/bin/sh"}});
                return environment;
              }());
  EXPECT_THAT(result.output,
              testing::ContainsRegex("0:00:0[0-9] left, findings 0, [0-9]+ programs/s, "
                                     "corpus [0-9]+, edges [0-9]+"));
}

TEST_F(Campaign, StopsOnAFullDiskAndResumes) {
  if (Execute({"/usr/bin/unshare", "-rm", "true"}, {}).exit_code != 0) {
    GTEST_SKIP() << "a small disk needs a user namespace";
  }
  bugs_ = "WRONG!!!";
  Seed(bugs_);
  const Result result = Execute({"/usr/bin/unshare", "-rm", "/bin/sh", "-c", R"(
      mount -t tmpfs -o size=128m none "$0" || exit 9
      tools/cli/testbed fuzz --dir "$0/c" --jobs 4 --time 1h &
      until grep -qs contents "$0/c/findings/index.json"; do sleep 0.1; done
      cat /dev/zero >"$0/filler"
      wait $!
      echo "full: $?"
      rm "$0/filler"
      MOCK_BUGS= tools/cli/testbed fuzz --dir "$0/c" --jobs 1 --time 1ms
      echo "resumed: $?")",
                                 scratch_.NewFolder()},
                                Environment());
  EXPECT_THAT(result.errors, HasSubstr("is full. What was found is saved"));
  EXPECT_THAT(result.output, HasSubstr("full: 2"));
  EXPECT_THAT(result.output, HasSubstr("Findings: 1 open"));
  EXPECT_THAT(result.output, HasSubstr("resumed: 1"));
}

TEST_F(Campaign, MergesOtherCampaignsAndPlainCorpora) {
  const Folder other = Folder::OpenOrCreate(folder_ / "other");
  Corpus(other, TargetNamed("collector")).Add("from another machine");
  const Path loose = scratch_.NewFolder();
  Models::WriteFile(loose / "input", "for the allocator");
  Models::WriteFile(loose / "typed.trace", "version 1\nnew r0 Node\n");
  const Result result = Fuzz({"--merge", other.Root(), other.Root(), loose}, "1ms");
  EXPECT_THAT(result.output, testing::ContainsRegex("Merged 1 new.*Merged 0 new.*Merged 2 new"));
  EXPECT_FALSE(CorpusOf("collector").Add("from another machine"));
  EXPECT_FALSE(CorpusOf("allocator").Add("for the allocator"));
}

TEST_F(Campaign, MergesATraceWhateverItsName) {
  const Path loose = scratch_.NewFolder();
  const std::string trace = "version 1\nnew r0 Node\n";
  for (const char* const name : {"a.trace", "b.TRACE", "c.txt"})
    Models::WriteFile(loose / name, trace);
  EXPECT_THAT(Fuzz({"--merge", loose}, "1ms").output, HasSubstr("Merged 1 new"));
  EXPECT_TRUE(CorpusOf("allocator").Add(trace));
}

TEST_F(Campaign, PrunesInputsThatAddNoCoverage) {
  for (int i = 0; i < 600; ++i) Seed("a" + std::to_string(i), "collector");
  Seed("z is the only one", "collector");
  During([&] { return Saved().run_seconds > 0 && CorpusOf("collector").Files().size() < 300; },
         [](pid_t pid) { kill(pid, SIGINT); });
  EXPECT_FALSE(CorpusOf("collector").Add("z is the only one"));
}

TEST_F(Campaign, KeepsTheCorpusWithinItsLimit) {
  for (int i = 0; i < 100; ++i) Seed(char(i) + std::string(20'000, 'x'));
  ASSERT_EQ(Fuzz({"--corpus-limit", "1"}, "1ms").exit_code, 0);
  EXPECT_THAT(CorpusOf("allocator").Bytes(),
              testing::AllOf(testing::Gt(0U), testing::Le(1U << 20)));
}

TEST_F(Campaign, NamesAFuzzerThatCannotStart) {
  Mock("allocator_fuzzer", "echo no such library; exit 127");
  const Result result = Fuzz({}, "1h");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("did not start (exit code 127):\nno such library"));
}

TEST_F(Campaign, RefusesBadUsageAndLeavesAForeignFolderAlone) {
  EXPECT_THAT(Command({"fuzz", "--help"}).output, HasSubstr("--merge"));
  EXPECT_THAT(Command({"findings", "--help"}).output, HasSubstr("--recheck"));
  EXPECT_EQ(Fuzz({}, "soon").exit_code, 2);
  EXPECT_EQ(Fuzz({"--merge", "missing"}).exit_code, 2);
  EXPECT_EQ(Report()["verdict"], "error");
  EXPECT_FALSE(fs::exists(campaign_));

  campaign_ = checkout_;
  EXPECT_THAT(Fuzz().errors, HasSubstr("neither a campaign nor an empty folder"));
  EXPECT_FALSE(Folder::IsCampaign(checkout_));
}

}  // namespace
}  // namespace Campaign
