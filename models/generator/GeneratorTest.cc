#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "models/generator/Shrink.h"
#include "models/generator/Swarm.h"
#include "models/program/Bytes.h"
#include "models/program/Text.h"

namespace Models {
namespace {

TEST(Swarm, ReachesEveryWordOfEveryOperation) {
  Random random(1);
  std::set<std::tuple<Opcode, size_t, uint64_t>> seen;
  for (int i = 0; i < 2000; ++i) {
    const Program program = GenerateProgram(random, 100);
    ASSERT_TRUE(IsValid(program) && FitsInBytes(program)) << Print(program);
    for (const Operation& operation : program.operations) {
      const std::span<const OperandInfo> row = InfoOf(operation.code).operands;
      for (size_t k = 0; k < row.size(); ++k) {
        if (!row[k].words.empty()) seen.emplace(operation.code, k, operation.operands[k]);
      }
    }
  }
  for (size_t code = 0; code < kOpcodes; ++code) {
    const OperationInfo& info = AllOperations()[code];
    for (size_t k = 0; k < info.operands.size(); ++k) {
      for (size_t word = 0; word < info.operands[k].words.size(); ++word) {
        EXPECT_TRUE(seen.contains({static_cast<Opcode>(code), k, word}))
            << info.name << ' ' << info.operands[k].words[word];
      }
    }
  }
}

TEST(Swarm, SomeLongProgramsLeaveOutACommonOperation) {
  Random random(1);
  int without_drop = 0;
  for (int i = 0; i < 100; ++i) {
    const Program program = GenerateProgram(random, 500);
    without_drop += std::ranges::count(program.operations, Opcode::kDrop, &Operation::code) == 0;
  }
  EXPECT_GT(without_drop, 10);
  EXPECT_LT(without_drop, 90);
}

TEST(Shrink, LeavesOnlyWhatThePredicateNeeds) {
  Random random(1);
  Program program = GenerateProgram(random, 1000);
  program.operations[300] = {Opcode::kChain, {3, 7, 4000}};
  program.operations[700] = {Opcode::kCollect, {1, 1}};
  const Program shrunk = Shrink(program, [](const Program& candidate) {
    bool has_long_chain = false;
    for (const auto& [code, operands] : candidate.operations) {
      has_long_chain |= code == Opcode::kChain && operands[2] >= 1000;
      if (has_long_chain && code == Opcode::kCollect && operands[0] == 1) return true;
    }
    return false;
  });
  EXPECT_EQ(Print(shrunk), "version 1\nchain r0 Node 1000\ncollect move=all\n");
}

}  // namespace
}  // namespace Models
