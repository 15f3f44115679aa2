#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/cli/Fixture.h"

namespace Cli {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::Not;

constexpr char kTrace[] = "version 1\nnew r0 Node\ncollect move=all\n";

class Replay : public Fixture {
 protected:
  Replay() { InstallInBothBuilds("replay", std::filesystem::absolute("models/runner/replay")); }

  std::string Held(const std::vector<std::string>& arguments) {
    const Result result = Testbed(arguments);
    EXPECT_EQ(result.exit_code, 0) << result.output << result.errors;
    return result.output;
  }

  std::string Refusal(const std::vector<std::string>& arguments) {
    const Result result = Testbed(arguments);
    EXPECT_EQ(result.exit_code, 2) << result.output << result.errors;
    EXPECT_EQ(result.output, "");
    return result.errors;
  }
};

TEST_F(Replay, UsesTheAskedBuildElseTheRecordedOneElseBoth) {
  const auto checked = HasSubstr("held in the checked build");
  const auto unchecked = HasSubstr("held in the unchecked build");
  const Path recorded = Write("b.trace", "version 1\nbuild unchecked\nnew r0 Node\n");
  EXPECT_THAT(Held({"replay", Write("a.trace", kTrace)}), AllOf(checked, unchecked));
  EXPECT_THAT(Held({"replay", recorded}), AllOf(Not(checked), unchecked));
  EXPECT_THAT(Held({"replay", "--build", "checked", recorded}), AllOf(checked, Not(unchecked)));
  EXPECT_THAT(Held({"replay", "--build", "both", recorded}), AllOf(checked, unchecked));
  EXPECT_THAT(Refusal({"replay", Write("c.trace", "version 1\nbuild fast\n")}),
              HasSubstr("c.trace: it records the build \"fast\", which is unknown"));
}

TEST_F(Replay, NamesTheFileLineAndCauseOfEveryBadTrace) {
  const std::string errors =
      Refusal({"replay", Write("a.trace", "version 1\n\nmake r0\n"), Write("good.trace", kTrace),
               Write("b.trace", "version 1\ndrop r9\n")});
  EXPECT_THAT(errors, HasSubstr("a.trace:3: unknown operation \"make\""));
  EXPECT_THAT(errors, HasSubstr("b.trace:2: object cannot be \"r9\""));
}

TEST_F(Replay, NeverTakesTextForBytesUnasked) {
  EXPECT_THAT(Held({"replay", Write("a.txt", kTrace)}), HasSubstr("(2 operations)"));
  for (const std::string& text : {"new r0 Node\n"s, "verson 1\n# caf\xE9\n"s, "version 1\n\x1A"s,
                                  "\xFF\xFEn\0e\0w\0"s, ""s}) {
    const Path file = Write("typo", text);
    EXPECT_THAT(Refusal({"replay", file}), HasSubstr("pass --bytes")) << text;
    EXPECT_THAT(Held({"replay", "--bytes", file}), HasSubstr("read as bytes")) << text;
  }
  EXPECT_THAT(Refusal({"replay", Write("damaged.TRACE", "\1\2\3")}), HasSubstr("damaged.TRACE:1"));
}

TEST_F(Replay, ReadsFuzzerInputsOfKnownVersions) {
  const std::string body = "\0\0\0\0\0\0\1\0"s;  // The heap's settings, and `new r1 Node`.
  const auto one_operation = HasSubstr("(1 operations, read as bytes)");
  EXPECT_THAT(Held({"replay", Write("crash-1", "\xF8GC\1" + body)}), one_operation);
  EXPECT_THAT(Held({"replay", Write("crash-2", body)}), one_operation);
  EXPECT_THAT(Refusal({"replay", Write("crash-3", "\xF8GC\x7F" + body)}),
              HasSubstr("the input is version 127"));
}

TEST_F(Replay, RefusesWhatIsNotAFileOfReasonableSize) {
  EXPECT_THAT(Refusal({"replay", folder_ / "gone.trace"}), HasSubstr("gone.trace: No such file"));
  EXPECT_THAT(Refusal({"replay", folder_}), HasSubstr("this is a folder"));
  EXPECT_THAT(Refusal({"replay", "/dev/zero"}), HasSubstr("larger than the limit of 4 MiB"));
}

TEST_F(Replay, ARunThatGivesNoVerdictHasNotHeld) {
  Mock("replay", "echo cannot start >&2; exit 1");
  EXPECT_THAT(Refusal({"replay", Write("a.trace", kTrace)}), HasSubstr("no verdict\ncannot start"));
}

TEST_F(Replay, JsonCoversSuccessAndRefusal) {
  EXPECT_THAT(Held({"replay", "--json", Write("a.trace", kTrace)}),
              testing::StartsWith("{\n  \"verdict\": \"held\""));
  EXPECT_THAT(Testbed({"replay", "--json", "\xFF.trace"}).output,
              testing::StartsWith("{\n  \"verdict\": \"error\""));
}

TEST_F(Replay, BadUsageIsRefusedAndHelpIsNot) {
  EXPECT_THAT(Held({"replay", "--help"}), HasSubstr("--build"));
  EXPECT_THAT(Refusal({}), HasSubstr("replay"));
  EXPECT_THAT(Refusal({"reply"}), HasSubstr("reply"));
  EXPECT_THAT(Refusal({"replay"}), HasSubstr("FILE is required"));
  EXPECT_THAT(Refusal({"replay", "--build", "fast", "a.trace"}), HasSubstr("--build: fast"));
}

}  // namespace
}  // namespace Cli
