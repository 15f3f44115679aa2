#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "models/runner/Files.h"
#include "tools/cli/Process.h"
#include "tools/copy/Copy.h"
#include "tools/copy/Patch.h"

namespace Copy {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr char kHunk[] = "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n";

std::string Headed(const std::string& from, const std::string& to) {
  return "--- " + from + "\n+++ " + to + '\n' + kHunk;
}

class PatchTest : public testing::Test {
 protected:
  Tree Apply(const std::string& text) {
    const fs::path file = scratch_.NewFolder() / "file";
    Models::WriteFile(file, text);
    return Patched(tree_, ReadPatch(file));
  }

  std::string Refusal(const std::string& text) try {
    Apply(text);
    return "it applied";
  } catch (const std::runtime_error& error) {
    return error.what();
  }

  Cli::Scratch scratch_;
  const Tree tree_ = {{"BUILD", {"one\ntwo\nthree\n"}},
                      {"src/A.cc", {"one\ntwo\nthree\n"}},
                      {"tools/run", {"", File::kExecutable}}};
  const std::string plain_ = Headed("a/src/A.cc", "b/src/A.cc");
};

TEST_F(PatchTest, ReadsAPatchHoweverItWasMadeOrSaved) {
  std::string crlf;
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain_) {
    crlf += c == '\n' ? "\r\n" : std::string(1, c);
    utf16 += {c, '\0'};
  }
  Tree expected = tree_;
  expected["src/A.cc"].contents = "one\n2\nthree\n";
  for (const std::string& text :
       {plain_, crlf, utf16, "\xEF\xBB\xBF" + plain_, plain_.substr(0, plain_.size() - 1),
        "\033[1m" + plain_, "Some prose.\n- A list\n\n" + plain_ + "\nMore prose.\n",
        "From 1234 Mon Sep 17\nSubject: [PATCH] A\n\n---\n src/A.cc | 2 +-\n\n"
        "diff --git a/src/A.cc b/src/A.cc\n" +
            plain_ + "-- \n2.39.5\n",
        Headed("src/A.cc.orig\t2020-01-01 10:00:00", "src/A.cc\t2020-01-01 10:00:01"),
        Headed("src/A.cc", "src/A.cc.new"), Headed("./src/A.cc", "./src/A.cc"),
        Headed("../old/src/A.cc", "../new/src/A.cc"),
        Headed("/home/me/old/src/A.cc", "/home/me/new/src/A.cc")}) {
    EXPECT_EQ(Refusal(text), "it applied") << text;
    EXPECT_TRUE(Apply(text) == expected) << text;
  }
}

TEST_F(PatchTest, ADiffOfNewDeletedAndBinaryFilesAppliesBack) {
  Tree after = tree_;
  after.erase("src/A.cc");
  after["new folder/B.cc"] = {"no last newline"};
  after["fuzz/seed"] = {std::string("\0\1\r\n", 4)};
  after["tools/run"].kind = File::kPlain;
  EXPECT_TRUE(Apply(Diff(tree_, after, 3)) == after);
  EXPECT_TRUE(Apply("--- /dev/null\n+++ src/B.cc\n@@ -0,0 +1 @@\n+b\n").contains("src/B.cc"));
}

TEST_F(PatchTest, SaysWhyItDoesNotApply) {
  EXPECT_THAT(Refusal(""), HasSubstr("holds no patch"));
  EXPECT_THAT(Refusal("Only prose.\n"), HasSubstr("holds no patch"));
  EXPECT_THAT(Refusal(plain_.substr(0, plain_.size() - 7)), HasSubstr("corrupt patch at line"));
  EXPECT_THAT(Refusal(Headed("a/lib/BUILD", "b/lib/BUILD")), HasSubstr("lib/BUILD: No such file"));
  const std::string header = "--- a/src/A.cc\n+++ b/src/A.cc\n@@ -1,2 +1,2 @@\n one\n";
  EXPECT_THAT(Refusal(header + "-six\n+6\n"), HasSubstr("patch failed: src/A.cc:1"));
  EXPECT_THAT(Refusal(header + "-2\n+two\n"), HasSubstr("already has this change"));
  EXPECT_THROW(ReadPatch("/dev/zero"), std::runtime_error);
}

TEST_F(PatchTest, RefusesToLeaveTheTree) {
  const std::string outside = scratch_.NewFolder() / "file";
  for (const std::string& path : {std::string("b/../file"), std::string("b/src/../../file"),
                                  std::string("../file"), outside}) {
    EXPECT_THAT(Refusal("--- /dev/null\n+++ " + path + "\n@@ -0,0 +1 @@\n+b\n"),
                HasSubstr("outside the project"))
        << path;
  }
  Tree linked = tree_;
  linked["src/link"] = {outside, File::kLink};
  EXPECT_THAT(Refusal(Diff(tree_, linked, 3)), HasSubstr("outside the project"));
}

TEST_F(PatchTest, ACopyIsLockedAndSyncedWithoutTouchingWhatIsRight) {
  setenv("XDG_CACHE_HOME", scratch_.NewFolder().c_str(), 1);
  Folder copy("test");
  EXPECT_NE(Folder("test").Root(), copy.Root());
  copy.Sync(tree_);
  const fs::file_time_type long_ago = fs::last_write_time(copy.Root()) - std::chrono::hours(1);
  fs::last_write_time(copy.Root() / "BUILD", long_ago);
  Tree after = tree_;
  after.erase("src/A.cc");
  after["src/A.cc/B.cc"] = {"b"};
  after[".gitignore"] = {"/tools\n"};
  copy.Sync(after);
  EXPECT_TRUE(ReadFolder(copy.Root()) == after);
  EXPECT_EQ(fs::last_write_time(copy.Root() / "BUILD"), long_ago);
  EXPECT_EQ(ChangedPaths(after, ReadWorkingTree(copy.Root())),
            std::vector<std::string>{"tools/run"});
}

}  // namespace
}  // namespace Copy
