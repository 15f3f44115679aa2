#include <gtest/gtest.h>

#include <random>
#include <set>

#include "models/program/Bytes.h"
#include "models/program/Text.h"

namespace Models {
namespace {

// The standard fixes this generator's output.
std::vector<uint8_t> RandomBytes(std::mt19937& random, size_t size) {
  std::vector<uint8_t> bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

TEST(Bytes, EveryStringIsAProgramThatRoundTrips) {
  std::mt19937 random(1);
  for (size_t size = 0; size < 600; ++size) {
    const Program program = Decode(RandomBytes(random, size));
    ASSERT_TRUE(IsValid(program));
    ASSERT_TRUE(HasBytesHeader(Encode(program)));
    ASSERT_EQ(Decode(Encode(program)), program);
  }
}

TEST(Bytes, ReachEveryOpcodeAndEveryValueOfEveryOperand) {
  std::set<Opcode> codes;
  for (int byte = 0; byte < 256; ++byte) codes.insert(OpcodeFromByte(static_cast<uint8_t>(byte)));
  EXPECT_EQ(codes.size(), kOpcodes);
  for (const OperationInfo& info : AllOperations()) {
    for (const OperandInfo& operand : info.operands) {
      if (operand.kind == OperandKind::kWord) continue;
      std::set<uint64_t> values;
      for (int byte = 0; byte < 256; ++byte) {
        values.insert(OperandFromByte(operand, static_cast<uint8_t>(byte)));
      }
      EXPECT_EQ(values.size(), operand.byte_max + 1) << info.name << " " << operand.name;
    }
  }
}

TEST(Bytes, BoundTheWorkThatTextMayAskFor) {
  const Program program = Parse("version 1\nchain r0 Link 1000000").program;
  EXPECT_FALSE(FitsInBytes(program));
  EXPECT_EQ(Print(Decode(Encode(program)).operations.at(0)), "chain r0 Link 7");
  EXPECT_EQ(Decode(std::vector<uint8_t>(100'000)).operations.size(), kMaxDecodedOperations);
}

TEST(Bytes, ATraceNamesTheOldestVersionThatCanReadIt) {
  EXPECT_EQ(Print(Parse("version 2\nnew r0 Node").program), "version 1\nnew r0 Node\n");
  EXPECT_EQ(Print(Parse("version 1\ncensus").program), "version 2\ncensus\n");
  EXPECT_EQ(Print(Parse("version 3\nscene aged 0").program), "version 2\nscene aged 0\n");
  EXPECT_EQ(Print(Parse("version 2\nscene spares 0").program), "version 3\nscene spares 0\n");
  EXPECT_EQ(Print(Parse("version 1\nheap rescan=0").program), "version 5\nheap rescan=0\n");
}

TEST(Bytes, EachVersionKeepsItsNumberOfScenes) {
  for (const auto& [version, first_newer] : {std::pair(2, "spares"), std::pair(3, "fragments")}) {
    std::vector<uint8_t> bytes =
        Encode(Parse(std::string("version 4\nscene ") + first_newer + " 0").program);
    bytes[3] = version;
    bytes.erase(bytes.begin() + 4 + kRescan, bytes.begin() + 4 + kSerial + 1);
    EXPECT_EQ(Print(Decode(bytes)), "version 2\nscene wide 0\n");
  }
}

// Stored corpora depend on these two. If one fails, undo the change and add a version.
TEST(Bytes, VersionOneReadsAsItAlwaysHas) {
  const std::vector<uint8_t> bytes = {0xF8, 'G', 'C', 1,  1, 2, 0, 1,   0,
                                      0,    9,   3,   36, 9, 1, 0, 108, 1};
  EXPECT_EQ(Print(Decode(bytes)),
            "version 1\nheap pool=4096 worklist=2 addresses=reuse\n"
            "new s1 Tracked\nstore s1.1 r0\ncollect move=all\n");
}

TEST(Bytes, VersionFourHasFiveSettingsAndNoLaterOperationOrType) {
  const std::vector<uint8_t> bytes = {0xF8, 'G', 'C', 4, 1, 0, 0, 1, 0, 218, 9, 55};
  EXPECT_EQ(Print(Decode(bytes)), "version 1\nheap pool=4096 addresses=reuse\nnew s1 Node\n");
}

TEST(Bytes, VersionOneTablesAreFixed) {
  std::mt19937 random(1);
  uint64_t digest = 0;
  for (int round = 0; round < 100; ++round) {
    const std::string text = Print(Decode(RandomBytes(random, 2000)));
    for (const char c : text.substr(text.find('\n'))) digest = digest * 1099511628211 + c;
  }
  EXPECT_EQ(digest, 16739981001993863645U);
}

}  // namespace
}  // namespace Models
