#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "fuzz/Mutator.h"
#include "models/generator/Swarm.h"
#include "models/program/Bytes.h"
#include "models/program/Text.h"

// Stands in for libFuzzer's.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t /*max_size*/) {
  ++data[0];
  return size;
}

namespace Fuzz {
namespace {

using Models::Program;

TEST(Mutator, NearlyAlwaysChangesTheProgramAndKeepsItEncodable) {
  constexpr int kRounds = 5000;
  constexpr size_t kLongest = 100;
  Models::Random random(1);
  Program program;
  int changed = 0;
  for (int i = 0; i < kRounds; ++i) {
    const Program before = program;
    if (i % 4 == 3) {
      CrossOver(program, Models::GenerateProgram(random, random.Below(100)), kLongest, random);
    } else {
      Mutate(program, kLongest, random);
    }
    ASSERT_TRUE(Models::IsValid(program) && Models::FitsInBytes(program)) << Print(before);
    ASSERT_LE(program.operations.size(), kLongest);
    changed += program != before;
  }
  EXPECT_GT(changed, kRounds * 3 / 4);
}

TEST(Mutator, ASmallBufferGetsTheProgramsFirstOperations) {
  Models::Random random(1);
  const Program program = Models::GenerateProgram(random, 20);
  for (size_t room = 0; room <= Encode(program).size(); ++room) {
    std::vector<uint8_t> bytes(room);
    ASSERT_EQ(EncodeInto(program, bytes), room);
    std::vector<Models::Operation> whole = Models::Decode(bytes).operations;
    if (!whole.empty()) whole.pop_back();
    EXPECT_TRUE(std::equal(whole.begin(), whole.end(), program.operations.begin())) << room;
  }
}

}  // namespace
}  // namespace Fuzz
