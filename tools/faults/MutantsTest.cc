#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/faults/Mutants.h"

namespace Faults {
namespace {

constexpr char kCode[] = R"(int F(int a) {
  // a < b
  const int b = G("a == b");
  if (a < b) Flush();
  return a + b;
}
)";

TEST(Mutants, ChangeCodeAndNothingElse) {
  const Copy::Tree tree = {{"src/heap/A.cc", {kCode}},
                           {"src/heap/ATest.cc", {kCode}},
                           {"src/collector/checks/Verifier.cc", {kCode}},
                           {"src/typecheck/A.cc", {kCode}},
                           {"models/A.cc", {kCode}}};
  std::vector<std::string> lines;
  for (const Mutant& mutant : ShuffledMutants(tree, 1)) {
    lines.push_back(mutant.changed);
    const Copy::Tree mutated = Mutated(tree, mutant);
    EXPECT_THAT(Copy::ChangedPaths(tree, mutated), testing::ElementsAre("src/heap/A.cc"));
    EXPECT_THAT(mutated.at(mutant.path).contents, testing::HasSubstr(mutant.changed));
  }
  EXPECT_THAT(lines, testing::UnorderedElementsAre("  if (false) { if (a < b) Flush(); }",
                                                   "  if (!(a < b)) Flush();",
                                                   "  if (a <= b) Flush();", "  return a - b;"));
}

TEST(Mutants, TheSeedDecidesTheOrder) {
  const Copy::Tree tree = {{"src/heap/A.cc", {kCode}}, {"src/heap/B.cc", {kCode}}};
  EXPECT_EQ(ShuffledMutants(tree, 1), ShuffledMutants(tree, 1));
  EXPECT_NE(ShuffledMutants(tree, 1), ShuffledMutants(tree, 2));
}

}  // namespace
}  // namespace Faults
