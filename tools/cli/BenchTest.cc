#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/Workload.h"
#include "tools/cli/Fixture.h"

namespace Cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class BenchTest : public Fixture {
 protected:
  void MockHeap(const std::string& heap, const std::string& script) const {
    const Path program = programs_ / ("bench_" + heap + "_clang");
    Models::WriteFile(program, "#!/bin/sh\necho " + heap + " >>\"${0%/*}/order\"\n" + script);
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  }

  // Its runs take these wall times, and one second of CPU.
  void MockTimes(const std::string& heap, const std::string& times, int checksum = 7) const {
    MockHeap(heap, "set -- " + times + R"(
      echo >>"$0.runs"
      shift $(($(wc -l <"$0.runs") - 1))
      printf '{"correct": true, "wall_s": %s, "cpu_s": 1, "checksum": %s}' "$1" )" +
                       std::to_string(checksum));
  }

  Result Splay(const std::string& heaps) {
    return Testbed({"bench", "--json", "--workload", "splay", "--heap", heaps});
  }
};

TEST_F(BenchTest, JudgesMediansAgainstTheBestPeer) {
  MockTimes("memory", "1 9 2");
  MockTimes("boehm", "5 5 5");
  MockTimes("shared_ptr", "0.5 8 8");
  MockTimes("mimalloc", "7 7 7");
  MockHeap("oilpan", "exit 3");  // The workload does not apply, so the target does not need it.
  const Result result = Splay("memory,boehm,oilpan,shared_ptr,mimalloc");
  ASSERT_EQ(result.exit_code, 0) << result.errors;
  const json report = json::parse(result.output);
  EXPECT_EQ(report["workloads"]["splay"]["memory"]["wall_s"],
            json::parse(R"({"median": 2, "least": 1, "most": 9, "samples": [1, 9, 2]})"));
  EXPECT_EQ(report["targets"][0], json::parse(R"({"workload": "splay", "metric": "wall_s",
      "against": "boehm", "ratio": 2.5, "wanted": 2, "met": true})"));
  EXPECT_EQ(report["targets"][1]["met"], false);
}

TEST_F(BenchTest, WithoutEveryPeerATargetCanBeMissedButNotMet) {
  MockTimes("memory", "1 1 1");
  MockTimes("boehm", "5 5 5");
  const json targets = json::parse(Splay("memory,boehm").output)["targets"];
  EXPECT_TRUE(targets.at(0).at("met").is_null());
  EXPECT_EQ(targets.at(0).at("left_out"), json::parse(R"(["oilpan", "shared_ptr", "mimalloc"])"));
  EXPECT_EQ(targets.at(1).at("met"), false);
}

TEST_F(BenchTest, ATargetIsNotMetIfOneRoundCrashed) {
  MockTimes("memory", "1 1");  // Its third run prints no time.
  for (const char* const peer : {"boehm", "oilpan", "shared_ptr", "mimalloc"}) {
    MockTimes(peer, "5 5 5");
  }
  const Result result = Splay("memory,boehm,oilpan,shared_ptr,mimalloc");
  EXPECT_EQ(result.exit_code, 1);
  const json target = json::parse(result.output)["targets"].at(0);
  EXPECT_TRUE(target.at("met").is_null());
  EXPECT_EQ(target.at("left_out"), json::parse(R"(["memory"])"));
}

TEST_F(BenchTest, JudgesTheCheckedBuildByItsWorstWorkloadAndNotAsAPeer) {
  MockTimes("memory", "1 1");
  MockTimes("checked", "2 8");
  const Result result =
      Testbed({"bench", "--heap=memory,checked", "--rounds=1", "--workload=gcbench,splay"});
  EXPECT_THAT(result.output, testing::ContainsRegex("MISSED +splay.* 0.12x against the unchecked"));
  EXPECT_THAT(result.output, HasSubstr("0 of 1 targets met"));
}

TEST_F(BenchTest, JudgesTwoThreadsAgainstOne) {
  MockTimes("memory", "3 2");
  const Result result =
      Testbed({"bench", "--heap=memory", "--rounds=1", "--workload=allocation-2,allocation-1"});
  EXPECT_THAT(result.output, testing::ContainsRegex("MISSED.* 1.50x against one thread"));
}

TEST_F(BenchTest, InterleavesTheHeapsAndPrintsATable) {
  MockTimes("memory", "1 1 1");
  MockTimes("boehm", "2 3 5");
  const Result result = Testbed({"bench", "--workload", "splay", "--heap", "boehm,memory,boehm"});
  EXPECT_EQ(Models::ReadFile(programs_ / "order"), "memory\nboehm\nboehm\nmemory\nmemory\nboehm\n");
  EXPECT_THAT(result.output, HasSubstr("3.00 ±50%"));
  EXPECT_THAT(result.output, HasSubstr("2x; not judged without oilpan, shared_ptr, mimalloc\n"));
  EXPECT_THAT(result.output, HasSubstr("0 of 2 targets met, and 1 not judged."));
}

TEST_F(BenchTest, CrashesAndWrongResultsAreFindingsAndGiveNoFigures) {
  MockTimes("memory", "1 1 1");
  MockTimes("boehm", "1 1 1", 8);
  MockHeap("oilpan", "echo oops >&2; kill -KILL $$");
  MockHeap("mimalloc", R"(echo '{"correct": false}'; exit 1)");
  const Result result = Splay("memory,boehm,oilpan,mimalloc");
  EXPECT_EQ(result.exit_code, 1);
  const json report = json::parse(result.output);
  EXPECT_THAT(report["failures"][0].dump(), HasSubstr("boehm, round 1 of 3: its checksum differs"));
  EXPECT_THAT(report["failures"][1].dump(), HasSubstr("status 137\\noops"));
  EXPECT_THAT(report["failures"][2].dump(), HasSubstr("the result is wrong"));
  EXPECT_EQ(report["workloads"]["splay"].size(), 1);
  EXPECT_TRUE(report["targets"].empty());
}

TEST_F(BenchTest, LeavesOutAHeapThatCannotDoTheWork) {
  MockTimes("memory", "1 1 1");
  MockHeap("shared_ptr", "exit 3");
  EXPECT_EQ(json::parse(Splay("memory,shared_ptr").output)["workloads"]["splay"].size(), 1);
  EXPECT_THAT(Splay("shared_ptr").errors, HasSubstr("none of these workloads applies"));
}

TEST_F(BenchTest, RefusesBadUsageBeforeRunningAnything) {
  MockTimes("memory", "1 1 1");
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"bench", "--heap=memory", "--workload=spray"}, "spray"},
      {{"bench", "--heap=memory", "--size=5"}, "exactly one --workload"},
      {{"bench", "--heap=memory", "--plot", folder_ / "absent/plot.svg"}, "existing folder"},
      {{"bench", "--heap=memory", "--operations"}, "excludes"},
      {{"bench", "--operations", "--size=5"}, "operations take"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Result result = Testbed(arguments);
    EXPECT_EQ(result.exit_code, 2) << cause;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
  EXPECT_FALSE(exists(programs_ / "order"));
}

TEST_F(BenchTest, EveryWorkloadChecksOutOnThisCollector) {
  create_symlink(absolute(Path("bench/memory")), programs_ / "bench_memory_clang");
  for (const std::string& workload : Bench::WorkloadNames()) {
    const Result result = Testbed(
        {"bench", "--heap=memory", "--rounds=1", "--size=6", "--count=30", "--workload", workload});
    EXPECT_EQ(result.exit_code, 0) << result.output << result.errors;
  }
  EXPECT_THAT(Testbed({"bench", "--heap=memory", "--size=99", "--workload=gcbench"}).errors,
              HasSubstr("gcbench takes 4 to 22"));
}

}  // namespace
}  // namespace Cli
