// Writes pages with `explain`, and has Chromium act out page/Scenarios.js on them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "tools/cli/Fixture.h"

namespace Models {
namespace {

using testing::HasSubstr;

constexpr char kStaleMembers[] = "models/faults/force-update-only-roots.";
constexpr char kHangAndStaleRead[] = "models/minimizer/hang-and-stale-read.";

class Page : public Cli::Fixture {
 protected:
  Page() {
    InstallInBothBuilds("replay", std::filesystem::absolute("models/runner/replay"));
    InstallInBothBuilds("record", std::filesystem::absolute("models/explain/record"));
  }

  void Plant(const std::string& fault) const {
    for (const char* const program : {"replay", "record"}) {
      InstallInBothBuilds(program, std::filesystem::absolute(fault + program));
    }
  }

  Result Explain(const std::string& operations, const std::string& name = "a.trace") {
    return Testbed({"explain", Write(name, "version 1\n" + operations), "--html", page_, "--json",
                    "--timeout", timeout_});
  }

  void Act(const std::string& scenario) {
    const Path acted = Write("acted.html", ReadFile(page_) + "<script>" +
                                               ReadFile("models/explain/page/Scenarios.js") +
                                               "act(" + scenario + ");</script>");
    std::vector<std::string> browser = {"/usr/bin/env",
                                        "chromium",
                                        "--headless",
                                        "--disable-gpu",
                                        "--disable-quic",
                                        "--no-first-run",
                                        "--disable-background-networking",
                                        "--disable-component-update",
                                        "--disable-sync",
                                        "--window-size=1400,900",
                                        "--user-data-dir=" + scratch_.NewFolder().native(),
                                        "--dump-dom",
                                        "file://" + acted.native()};
    if (geteuid() == 0) browser.emplace_back("--no-sandbox");  // It will not start otherwise.
    // Chromium puts a socket in TMPDIR, whose path under Bazel can be too long for one.
    const Result result = Execute(browser, {{"HOME", folder_}, {"TMPDIR", "/tmp"}});
    EXPECT_THAT(result.output, HasSubstr("<body>The scenario held.</body>")) << result.errors;
  }

  const Path page_ = folder_ / "page.html";
  std::string timeout_ = "10s";
};

TEST_F(Page, StepsThroughEveryStateOfABlock) {
  const Result result = Explain(
      "new r0 Node\nnew p0 Node\nnew r1 Tracked\nstore r0.0 r0\ndrop r1\n"
      "until destroy move=all\nuntil release\n");
  ASSERT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_THAT(result.output, HasSubstr(R"("verdict": "held")"));
  Act("stepping");
}

TEST_F(Page, MarksTheFirstWrongEdge) {
  Plant(kStaleMembers);
  ASSERT_EQ(
      Explain("new r0 Node\nnew r1 Leaf\nstore r0.1 r1\ncollect move=all\ndrop r0\n").exit_code, 1);
  Act("wrongEdge");
}

TEST_F(Page, ShowsTheHeapBeforeASanitizerAbort) {
  Plant(kHangAndStaleRead);
  ASSERT_EQ(Explain("new r0 Aligned16\ncollect move=all\n").exit_code, 1);
  Act("() => endedInside('use-after-poison', 'READ of size 1')");
}

TEST_F(Page, ShowsTheHeapBeforeAHang) {
  Plant(kHangAndStaleRead);
  timeout_ = "500ms";
  ASSERT_EQ(Explain("new r0 Aligned64\ncollect move=all\n").exit_code, 1);
  Act("() => endedInside('hang', 'Evacuator')");
}

TEST_F(Page, FindsItsWayAmongAThousandObjects) {
  Plant(kStaleMembers);
  ASSERT_EQ(Explain("chain r0 Node 599\nfan r1 StdVector 200\ncollect move=all\n").exit_code, 1);
  Act("thousandObjects");
}

TEST_F(Page, KeepsTextAsText) {
  ASSERT_EQ(
      Explain("failure graph </script><img src=x> <!-- {data} &amp;\n", "<img src=x>\"{}\xff.trace")
          .exit_code,
      0);
  Act("hostileText");
}

TEST_F(Page, RefusesARunThatIsTooLargeToShow) {
  std::string drops;
  for (int i = 0; i <= 10'000; ++i) drops += "drop r0\n";
  for (const std::string& operations : {std::string("chain r0 Node 5001\n"), drops}) {
    const Result result = Explain(operations);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.errors, HasSubstr("minimize it first"));
    EXPECT_FALSE(std::filesystem::exists(page_));
  }
}

}  // namespace
}  // namespace Models
