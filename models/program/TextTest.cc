#include <gtest/gtest.h>

#include <random>

#include "models/program/Bytes.h"
#include "models/program/Text.h"

namespace Models {
namespace {

constexpr std::string_view kClean = "version 1\nnew r0 Node\nstore r0.1 r0\ncollect move=all\n";

TEST(Text, ReadsOperationsAndTheirLines) {
  const Parsed parsed = Parse(
      "# A copy held only by a member survives a move.\nversion 1\nnew r0 Node\nnew r1 Node\n"
      "store r0.0 r1\ndrop r1\ncollect move=all\nload r2 r0.0\n");
  ASSERT_FALSE(parsed.error);
  const std::vector<Operation> expected = {{Opcode::kNew, {0, 0}},      {Opcode::kNew, {1, 0}},
                                           {Opcode::kStore, {0, 0, 1}}, {Opcode::kDrop, {1}},
                                           {Opcode::kCollect, {1}},     {Opcode::kLoad, {2, 0, 0}}};
  EXPECT_EQ(parsed.program.operations, expected);
  EXPECT_EQ(parsed.lines, (std::vector<size_t>{3, 4, 5, 6, 7, 8}));
}

TEST(Text, HowAFileWasSavedChangesNothing) {
  for (const std::string_view text : {
           "version 1\r\nnew r0 Node\r\nstore r0.1 r0\r\ncollect move=all\r\n",
           "version 1\rnew r0 Node\rstore r0.1 r0\rcollect move=all\r",
           "\xEF\xBB\xBFversion 1\nnew r0 Node\nstore r0.1 r0\ncollect move=all",
           "\n\n\tversion\t1 \nnew  r0\tNode\t\n \nstore r0.1 r0# why\ncollect move=all  \n\n",
           "VERSION 1\nNEW R0 NODE\nStore R0.1 r0\nCOLLECT MOVE=ALL\n",
       }) {
    const Parsed parsed = Parse(text);
    ASSERT_FALSE(parsed.error) << text << parsed.error->cause;
    EXPECT_EQ(Print(parsed.program), kClean);
  }
}

TEST(Text, NamesTheLineAndTheCause) {
  using namespace std::literals;
  const struct {
    std::string_view text;
    size_t line;
    std::string_view cause;
  } cases[] = {
      {"", 1, "empty"},
      {"# nothing\nnew r0 Node", 2, "must begin with \"version 5\""},
      {"version 6\nteleport r0", 1, "is version 6, but this release reads up to version 5"},
      {"version 0", 1, "write: version 5"},
      {"version 1\nversion 1", 2, "twice"},
      {"version 1\r\n\r\nteleport r0", 3, "unknown operation \"teleport\""},
      {"version 1\rnew r9 Node", 2, "destination cannot be \"r9\"; use one of: r0 r1"},
      {"version 1\nnew r0", 2, "the type is missing; write: new <destination> <type>"},
      {"version 1\nstore r0 r1", 2, "the slot is missing"},
      {"version 1\nstore r0.-1 r1", 2, "slot must be a number"},
      {"version 1\nstep 99999999999999999999", 2, "units must be a number from 0 to 10000000"},
      {"version 1\ndrop r0 r1", 2, "unexpected \"r1\""},
      {"version 1\ncollect move", 2, "unexpected \"move\""},
      {"version 1\ncollect move=none", 2, "use one of: sparse all"},
      {"version 1\ncollect move=all move=all", 2, "move is given twice"},
      {"version 1\ndrop r0\nheap pool=4096", 3, "before the first operation"},
      {"version 1\nbuild", 2, "no name"},
      {"version 1\n\x1b[2J", 2, "\"\\x1b[2J\""},
      {"\xFF\xFEv\0e\0"sv, 1, "UTF-16"},
      {"\0v\0e\0r"sv, 1, "UTF-16"},
  };
  for (const auto& [text, line, cause] : cases) {
    const Parsed parsed = Parse(text);
    ASSERT_TRUE(parsed.error) << text;
    EXPECT_EQ(parsed.error->line, line) << text;
    EXPECT_NE(parsed.error->cause.find(cause), std::string::npos) << parsed.error->cause;
  }
}

TEST(Text, RefusesOnlyPastTheSizeLimit) {
  std::string text(kClean);
  text.resize(kMaxTextBytes, '#');
  EXPECT_FALSE(Parse(text).error);
  text += '#';
  EXPECT_EQ(Parse(text).error.value().cause, "the trace is larger than the limit of 4 MiB");
}

TEST(Text, KeepsTheRecordedFailureOnOneLine) {
  Program program;
  program.provenance = {"unchecked", "graph", "object #3 differs\ndrop r0"};
  const Program read = Parse(Print(program)).program;
  EXPECT_EQ(read.provenance, (Provenance{"unchecked", "graph", "object #3 differs drop r0"}));
  EXPECT_TRUE(read.operations.empty());
}

TEST(Text, RandomProgramsRoundTripAndDamagedOnesAreValidOrRefused) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<uint8_t> bytes(random() % 200);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    const Program program = Decode(bytes);
    std::string text = Print(program);
    ASSERT_EQ(Parse(text).program, program) << text;
    text[random() % text.size()] = static_cast<char>(random());
    ASSERT_TRUE(IsValid(Parse(text).program)) << text;
  }
}

}  // namespace
}  // namespace Models
