#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "models/compiled/Generate.h"
#include "models/compiled/Reduce.h"

namespace Compiled {
namespace {

using testing::HasSubstr;
using testing::Not;

Fails Mentions(const std::string& text) {
  return [text](const Node& file) { return ToSource(file).find(text) != std::string::npos; };
}

Node FileOf(std::vector<Node> statements) {
  const Node record = {Role::kDeclaration,
                       "struct C1 {",
                       {{.role = Role::kField, .open = "long f2;", .declares = "f2"},
                        {.role = Role::kField, .open = "long f3;", .declares = "f3"},
                        {Role::kFixed, "MEMORY_REFLECT(C1@);"}},
                       "};",
                       "C1"};
  Node file = {
      .children = {record, {Role::kProgram, "PROGRAM(P4) {", std::move(statements), "}", "P4"}}};
  AssignIds(file);
  return file;
}

TEST(Reduce, LeavesOnlyWhatTheFailureNeeds) {
  Node file = Generate(5, 1);
  std::vector<Node>& statements = file.children.back().children;
  statements.insert(statements.begin() + 3,
                    {.open = "if (true) {", .children = {{.open = "Culprit();"}}, .close = "}"});
  AssignIds(file);
  const Fails fails = Mentions("Culprit");
  const Node reduced = Simplify(RemoveStatements(file, fails), fails);
  ASSERT_EQ(reduced.children.size(), 1U);
  ASSERT_EQ(reduced.children[0].children.size(), 1U);
  EXPECT_EQ(reduced.children[0].children[0].open, "Culprit();");
}

TEST(Reduce, KeepsTheNamesThatAStatementUses) {
  const Node file =
      FileOf({{Role::kStatement, "if (C1* p5 = Find()) {", {{.open = "p5->f3 = 1;"}}, "}", "p5"}});
  const std::string source = ToSource(Simplify(file, Mentions("= 1;")));
  EXPECT_THAT(source, HasSubstr("if (C1* p5"));
  EXPECT_THAT(source, HasSubstr("MEMORY_REFLECT(C1, f3);"));
  EXPECT_THAT(source, Not(HasSubstr("f2")));
}

TEST(Reduce, NeverMovesDeferredCodeToWhereItWasRegistered) {
  const Node file = FileOf({{Role::kDeferred, "Later([] {", {{.open = "Culprit();"}}, "});"}});
  EXPECT_THAT(ToSource(Simplify(file, Mentions("Culprit"))), HasSubstr("Later"));
}

}  // namespace
}  // namespace Compiled
