// `./testbed faults` on a tiny project, whose Bazel and hunter are scripts.

#include <gmock/gmock.h>

#include "tools/cli/Fixture.h"

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Its hunter catches the word `loud` by any engine but stress, and anything after the word
// `broken`.
constexpr char kBazel[] = R"script(#!/bin/sh
for label; do :; done
! grep -q -e syntax -e 'if (!' src/heap/A.cc || { echo 'src/heap/A.cc:1: error: no' >&2; exit 1; }
folder=bazel-out/k8-fastbuild-asan/bin/tools/faults/hunter
mkdir -p $folder
{ echo '#!/bin/sh'; echo "code='$(cat src/heap/A.cc)'"; cat tools/hunter; } >"$folder/${label#*:}"
chmod +x "$folder/${label#*:}"
)script";
constexpr char kHunter[] = R"(printf %s "$1" >input
case $1:$code in
  shrink:*) printf '3\nversion 1\n' ;;
  replay:*loud*) printf %s "$2" ;;
  replay:*flaky* | replay:*false*) printf %s "$2" ;;
  replay:*) ;;
  *:*broken* | *:*false* | libfuzzer:*loud* | rapidcheck:*loud*) echo "${2}0 0.$2 graph" ;;
  libfuzzer:*killed*) echo '10 0.1 crash' ;;
  *) echo '999 60' ;;
esac
)";

class FaultsCommand : public Cli::Fixture {
 protected:
  FaultsCommand() {
    for (const char* const folder : {"src/heap", "tools", "models/faults", "fuzz/regressions"}) {
      fs::create_directories(root_ / folder);
    }
    Put("src/heap/A.cc", "void F() {\n  if (ready) Work(item);\n}\n");
    Put("tools/hunter", kHunter);
    Put("tools/bazel", kBazel);
    fs::permissions(root_ / "tools/bazel", fs::perms::owner_all);
    Plant("loud");
  }

  void Put(const std::string& path, const std::string& text) {
    Models::WriteFile(root_ / path, text);
  }
  void Plant(const std::string& name) {
    Put("models/faults/" + name + ".patch",
        "It is wrong.\n\nKind: moving\nBuild: checked\n\n--- a/src/heap/A.cc\n+++ "
        "b/src/heap/A.cc\n@@ -2 +2 "
        "@@\n"
        "-  if (ready) Work(item);\n+  if (ready) Work(item, " +
            name + ");\n");
  }
  Result Faults(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"tools/cli/testbed", "faults"});
    return Execute(arguments, {{"TESTBED_ROOT", root_}, {"XDG_CACHE_HOME", folder_ / "cache"}});
  }

  std::vector<std::string> SavedInputs() const {
    std::vector<std::string> inputs;
    for (const Path& file : fs::directory_iterator(folder_ / "cache/memory-testbed/findings")) {
      inputs.push_back(Models::ReadFile(file));
    }
    return inputs;
  }

  const Path root_ = folder_ / "a project";
};

TEST_F(FaultsCommand, ScoresAFaultAndSavesItsTrace) {
  EXPECT_THAT(Faults({}).output, HasSubstr("its trace is missing"));
  const Result result = Faults({"--save-traces"});
  EXPECT_EQ(result.exit_code, 0) << result.output << result.errors;
  EXPECT_THAT(result.output, HasSubstr("Caught 5 of 5 runs"));
  EXPECT_THAT(result.output, HasSubstr("median 0.30 s and 30 programs; slowest 0.50 s"));
  EXPECT_THAT(result.output, testing::ContainsRegex("stress +0 of 1"));
  EXPECT_EQ(Models::ReadFile(root_ / "models/faults/loud.trace"), "version 1\n");
  EXPECT_THAT(Faults({"--json", "models/faults/loud.patch"}).output,
              HasSubstr(R"("trace": "fails")"));
}

TEST_F(FaultsCommand, AnEscapeIsAFinding) {
  Plant("quiet");
  const Result result = Faults({"--save-traces", "--seeds", "2"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("ESCAPED"));
  EXPECT_THAT(result.output, HasSubstr("Caught 2 of 4 runs"));
}

TEST_F(FaultsCommand, ScoresNothingIfUnchangedCodeFails) {
  Put("src/heap/A.cc", "broken\n  if (ready) Work(item);\n");
  const Result result = Faults({});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("The unchanged code fails"));
  EXPECT_THAT(result.output, testing::Not(HasSubstr("Caught")));
  EXPECT_THAT(SavedInputs(), testing::ElementsAre("libfuzzer"));
}

TEST_F(FaultsCommand, AnInputThatFailsUnchangedCodeTooIsNoCatch) {
  Put("src/heap/A.cc", "flaky\n  if (ready) Work(item);\n");
  const Result result = Faults({});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("Caught 0 of 5 runs"));
  EXPECT_THAT(result.output, HasSubstr("THE UNCHANGED CODE FAILS TOO"));
  EXPECT_THAT(SavedInputs(), testing::UnorderedElementsAre("libfuzzer", "rapidcheck"));
}

TEST_F(FaultsCommand, ADeathThatDoesNotRepeatIsNoCatch) {
  Plant("killed");
  const Result result = Faults({"killed"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("Caught 0 of 5 runs"));
  EXPECT_THAT(result.output, HasSubstr("failed once and then held"));
}

TEST_F(FaultsCommand, NamesTheCauseOfBadInput) {
  Plant("syntax");
  Put("models/faults/bare.patch", "--- a/src/heap/A.cc\n+++ b/src/heap/A.cc\n");
  for (const auto& [name, cause] :
       {std::pair("syntax", "error: no"), std::pair("bare", "Kind: WORD"),
        std::pair("nothing", "no fault is named")}) {
    const Result result = Faults({name});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
}

TEST_F(FaultsCommand, RefreshMendsAStalePatch) {
  Put("src/heap/A.cc", "void F() {\n  if (ready) Work(items);\n}\n");
  EXPECT_THAT(Faults({}).errors, HasSubstr("--refresh"));
  EXPECT_EQ(Faults({"--refresh"}).exit_code, 0);
  EXPECT_THAT(Models::ReadFile(root_ / "models/faults/loud.patch"), HasSubstr("Work(items, loud)"));
  Put("src/heap/A.cc", "\n");
  EXPECT_EQ(Faults({"--refresh"}).exit_code, 1);
}

TEST_F(FaultsCommand, MutantsThatDoNotCompileDoNotCount) {
  Put("src/heap/A.cc", "void F() {\n  if (a + b) Work();\n}\n");
  const Result result = Faults({"--mutants", "2"});
  EXPECT_EQ(result.exit_code, 1) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("Caught 1 of 2 mutants"));
}

TEST_F(FaultsCommand, TooFewMutantsAreNoVerdict) {
  Put("src/heap/A.cc", "void F() {\n  if (a + b) Work();\n}\n");
  const Result result = Faults({"--mutants", "5"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.output, HasSubstr("Caught 1 of 2 mutants"));
  EXPECT_THAT(result.errors, HasSubstr("5 mutants were asked for, but only 2 of"));
}

TEST_F(FaultsCommand, AFailureOfBazelIsNotAMutantThatDoesNotCompile) {
  Put("tools/bazel", std::string(kBazel) +
                         "grep -qF '  if (ready) Work(item);' src/heap/A.cc ||\n"
                         "  { echo 'the disk is full' >&2; exit 36; }\n");
  const Result result = Faults({"--mutants", "1"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr("Bazel failed with exit code 36:\nthe disk is full"));
}

}  // namespace
