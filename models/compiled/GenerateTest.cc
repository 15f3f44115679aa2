#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "models/compiled/Generate.h"
#include "models/compiled/Scope.h"

namespace Compiled {
namespace {

using testing::HasSubstr;

TEST(Generate, ASeedAlwaysGivesTheSameFile) {
  EXPECT_EQ(ToSource(Generate(7, 3)), ToSource(Generate(7, 3)));
  EXPECT_NE(ToSource(Generate(7, 3)), ToSource(Generate(8, 3)));
}

TEST(Generate, MoreProgramsLeaveTheFirstAsTheyWere) {
  const Node few = Generate(7, 2);
  const std::vector<std::string> names = ProgramsIn(few);
  ASSERT_EQ(names.size(), 2U);
  EXPECT_EQ(ToSource(WithOnlyPrograms(Generate(7, 5), {names.begin(), names.end()})),
            ToSource(few));
}

TEST(Generate, AFewFilesUseEveryFeatureAndEverySafePoint) {
  Features features;
  std::string sources;
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    const Node file = Generate(seed, 8);
    features |= FeaturesOf(file);
    sources += ToSource(file);
  }
  EXPECT_TRUE(features.all()) << features;
  for (const char* const text :
       {"Step()", "Step(Micros(", "Collect()", "Safepoint()", "Block()", "co_await",
        "MEMORY_MOVABLE", "MEMORY_REFLECT_DERIVED", "private:"}) {
    EXPECT_NE(sources.find(text), std::string::npos) << text;
  }
}

TEST(Generate, AnAvoidedFeatureIsLeftOut) {
  const Features avoided = Only(Feature::kKeptThis) | Only(Feature::kMemberLoop);
  EXPECT_EQ(FeaturesOf(Generate(1, 20)) & avoided, avoided);
  EXPECT_EQ(FeaturesOf(Generate(1, 20, avoided)) & avoided, Features());
}

TEST(Generate, EachNameIsDeclaredOnce) {
  std::set<std::string> names;
  ForEach(Generate(3, 8), [&](const Node& node) {
    EXPECT_TRUE(node.declares.empty() || names.insert(node.declares).second) << node.declares;
  });
  EXPECT_GT(names.size(), 50U);
}

class Legality : public testing::Test {
 protected:
  Legality() { scope_.done = &done_; }

  const Record record_ = {"C1"};
  const Type pointer_ = {Kind::kPointer, nullptr, &record_};
  const Type list_ = {Kind::kStdVector, &pointer_};
  const Type lists_ = {Kind::kVector, &list_};
  Effects done_;
  Scope scope_;
};

TEST_F(Legality, ABorrowedContainerCannotChangeButItsElementsCan) {
  const Scope loop = scope_.Borrowing(&list_);
  EXPECT_TRUE(loop.Try({pointer_.Parts()}));
  EXPECT_FALSE(loop.Try({list_.Parts()}));
  EXPECT_FALSE(loop.Try({lists_.Parts()}));
  EXPECT_FALSE(loop.Try({.changes_anything = true}));
  EXPECT_EQ(done_.changes, pointer_.Parts());
}

TEST_F(Legality, AStandardContainerOfPointersIsNoSafeLocal) {
  EXPECT_FALSE(list_.IsSafeAsLocal());
  EXPECT_FALSE((Type{Kind::kOptional, &list_}).IsSafeAsLocal());
  EXPECT_TRUE(lists_.IsSafeAsLocal());
}

TEST_F(Legality, NoPartOfAMovableObjectMayBeKept) {
  const Record stable = {.name = "C2", .fields = {{"f1", &pointer_}}};
  const Record movable = {.name = "C3", .movable = true, .fields = stable.fields};
  scope_.Add(Object{"p->", "p", &stable});
  EXPECT_THAT(scope_.places.back().owner, HasSubstr("p"));
  scope_.Add(Object{"q->", "q", &movable});
  EXPECT_EQ(scope_.places.back().owner, "");
}

}  // namespace
}  // namespace Compiled
