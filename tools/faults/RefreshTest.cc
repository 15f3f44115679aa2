#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/copy/Patch.h"
#include "tools/faults/Refresh.h"

namespace Faults {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr char kPatch[] =
    "Off by one.\n\n--- a/src/A.cc\n+++ b/src/A.cc\n@@ -2 +2 @@\n"
    "-  if (cursor < pool.end && IsLive(cursor)) Visit(cursor);\n"
    "+  if (cursor + 1 < pool.end && IsLive(cursor)) Visit(cursor);\n";

std::string AfterRefreshing(const std::string& path, const std::string& code,
                            const std::string& patch = kPatch) {
  const Copy::Tree tree = {{path, {code}}};
  const std::string refreshed = Refreshed(tree, patch);
  EXPECT_THAT(refreshed, StartsWith("Off by one.\n\n"));
  return Copy::Patched(tree, refreshed).at(path).contents;
}

TEST(Refresh, LeavesAPatchThatAppliesAlone) {
  const std::string code = "a\nb\nc\n  if (cursor < pool.end && IsLive(cursor)) Visit(cursor);\n";
  EXPECT_EQ(Refreshed({{"src/A.cc", {code}}}, kPatch), kPatch);
}

TEST(Refresh, FollowsARenamedVariable) {
  EXPECT_EQ(AfterRefreshing("src/A.cc",
                            "{\n  if (cursor_ < pool.end && IsLive(cursor_)) Visit(cursor_);\n}\n"),
            "{\n  if (cursor_ + 1 < pool.end && IsLive(cursor_)) Visit(cursor_);\n}\n");
}

TEST(Refresh, FollowsALineThatWasBrokenAndMovedToAnotherFile) {
  EXPECT_EQ(
      AfterRefreshing("src/B.cc",
                      "{\n    if (cursor < pool.end && IsLive(cursor))\n      Visit(cursor);\n}\n"),
      "{\n    if (cursor + 1 < pool.end && IsLive(cursor))\n      Visit(cursor);\n}\n");
}

TEST(Refresh, TellsTwinsApartByWhatIsLeftOfTheirContext) {
  const std::string patch =
      "Off by one.\n\n--- a/src/A.cc\n+++ b/src/A.cc\n@@ -1,3 +1,4 @@\n Two();\n+Added();\n "
      "Flush();\n Old();\n";
  EXPECT_EQ(AfterRefreshing("src/A.cc", "Two();\nOne();\nTwo();\nFlush();\nNew();\n", patch),
            "Two();\nOne();\nTwo();\nAdded();\nFlush();\nNew();\n");
}

TEST(Refresh, PrefersTheSameCallElsewhereToAnotherCallInPlace) {
  const Copy::Tree tree = {{"src/A.cc", {"{\n  heap_.pools.Flush();\n}\n"}},
                           {"src/B.cc", {"{\n  heap.pools.Abandon(block);\n}\n"}}};
  const std::string patch =
      "--- a/src/A.cc\n+++ b/src/A.cc\n@@ -2 +1,0 @@\n-  heap_.pools.Abandon(block);\n";
  EXPECT_EQ(Copy::Patched(tree, Refreshed(tree, patch)).at("src/B.cc").contents, "{\n}\n");
}

TEST(Refresh, DoesNotGuess) {
  EXPECT_THAT([] { Refreshed({{"src/A.cc", {"  if (cursor == 0) return;\n"}}}, kPatch); },
              ThrowsMessage<std::runtime_error>(HasSubstr("gone, once at src/A.cc:2")));
  const std::string line = "if (cursor < pool.end && IsLive(cursor)) Visit(cursor);\n";
  EXPECT_THAT([&] { Refreshed({{"src/A.cc", {line + line}}}, kPatch); },
              ThrowsMessage<std::runtime_error>(HasSubstr("several places")));
}

}  // namespace
}  // namespace Faults
