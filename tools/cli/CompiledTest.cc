// `compiled`, and `replay` of what it finds.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/cli/Fixture.h"
#include "tools/compiled/Finding.h"

namespace Cli {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;

class CompiledCommand : public Fixture {
 protected:
  void InstallTheRealSearch() const {
    for (const char* const name : {"compiled_runner", "compiled_library"}) {
      fs::create_symlink(fs::canonical(Path("tools/cli") / name), programs_ / name);
    }
  }

  [[nodiscard]] std::vector<Path> Findings() const {
    std::vector<Path> files;
    for (const Path& file : fs::directory_iterator(findings_)) {
      if (Compiled::IsFinding(file)) files.push_back(file);
    }
    return files;
  }

  const Path findings_ = folder_ / "findings";
};

TEST_F(CompiledCommand, ALibraryThatNeverCollectsIsFoundAndTheFindingReplays) {
  InstallTheRealSearch();
  const Path broken = scratch_.NewFolder();
  ASSERT_EQ(Execute({"/bin/tar", "-xf", "tools/cli/compiled_library", "-C", broken}, {}).exit_code,
            0);
  const Path header = broken / "include/memory/Memory.h";
  Models::ReplaceFile(header, Models::ReadFile(header) +
                                  "namespace Memory { inline void Idle(CollectOptions = {}) {} }\n"
                                  "#define Collect Idle\n");
  const Result result = Testbed({"compiled", "--time", "1s", "--jobs", "1", "--seed", "4",
                                 "--first", "--library", broken, "--dir", findings_});
  ASSERT_EQ(result.exit_code, 1) << result.output << result.errors;
  ASSERT_EQ(Findings().size(), 1U);
  const Path file = Findings().front();
  EXPECT_THAT(result.output, HasSubstr("replay " + file.native() + " --library"));
  EXPECT_EQ(Compiled::ReadFinding(file).failure.oracle, "garbage");
  EXPECT_LT(Compiled::ReadFinding(file).Lines(), 30U);
  EXPECT_EQ(Testbed({"replay", file, "--library", broken}).exit_code, 1);
  EXPECT_EQ(Testbed({"replay", file}).exit_code, 0);
}

TEST_F(CompiledCommand, JobsThatFindOneGroupSaveOneFile) {
  MockCompiled(FindCompiled("damage") + "echo count 3 hits:damage >>\"$TESTBED_TALLY\"; exit 1");
  const Result result = Testbed({"compiled", "--jobs", "2", "--dir", findings_, "--json"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("\"hits\": 6"));
  EXPECT_EQ(Findings().size(), 1U);
}

TEST_F(CompiledCommand, NoFindingHolds) {
  MockCompiled();
  const Result result = Testbed({"compiled", "--jobs", "2", "--dir", findings_});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output, HasSubstr("8 programs"));
  EXPECT_FALSE(fs::exists(findings_));
}

TEST_F(CompiledCommand, BadInputIsRefused) {
  InstallTheRealSearch();
  const auto errors = [&](const std::vector<std::string>& arguments) {
    const Result result = Testbed(arguments);
    EXPECT_EQ(result.exit_code, 2);
    return result.errors;
  };
  EXPECT_THAT(errors({"compiled", "--library", folder_}), HasSubstr("has no include/memory"));
  EXPECT_THAT(errors({"replay", Write("a.cpp", "int main() {}")}), HasSubstr("not a finding"));
  std::string text = ToText(Compiled::Finding{{}, {{"P1"}, "output", "1 for 2"}, "damage", ""});
  text.insert(text.find("-O0"), "-fplugin=x ");
  EXPECT_THAT(errors({"replay", Write("b.cpp", text)}), HasSubstr("the flags must be"));
}

}  // namespace
}  // namespace Cli
