#pragma once

// For tests that run the command line as a user does, on programs of their choice.

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "models/runner/Files.h"
#include "tools/cli/Process.h"

namespace Cli {

class Fixture : public testing::Test {
 protected:
  using Path = std::filesystem::path;

  struct Result {
    int exit_code;
    std::string output;
    std::string errors;
  };

  Result Execute(std::vector<std::string> arguments,
                 std::map<std::string, std::string> environment) {
    const Path folder = scratch_.NewFolder();
    // A GoogleTest program would otherwise write this test's own results.
    environment.insert({{"XML_OUTPUT_FILE", folder / "results.xml"},
                        {"TEST_PREMATURE_EXIT_FILE", folder / "running"}});
    const int exit_code = Cli::Run(
        {std::move(arguments), std::move(environment), {}, folder / "out", folder / "err"});
    return {exit_code, Models::ReadFile(folder / "out"), Models::ReadFile(folder / "err")};
  }

  Result Testbed(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "tools/cli/testbed");
    return Execute(arguments, {{"TESTBED_ROOT", "."}, {"TESTBED_PROGRAMS", programs_}});
  }

  [[nodiscard]] Path Write(const std::string& name, const std::string& contents) const {
    Models::WriteFile(folder_ / name, contents);
    return folder_ / name;
  }

  void InstallInBothBuilds(const std::string& name, const Path& program) const {
    for (const char* const build : {"_checked", "_unchecked"}) {
      std::filesystem::remove(programs_ / (name + build));
      std::filesystem::create_symlink(program, programs_ / (name + build));
    }
  }

  void Mock(const std::string& name, const std::string& script) const {
    InstallInBothBuilds(name, WriteScript(folder_ / (name + ".sh"), script));
  }

  // The search with compiled programs, which is one program for both builds. It then runs `script`.
  void MockCompiled(const std::string& script = "") const {
    WriteScript(programs_ / "compiled_runner",
                "echo count 4 compiled programs >\"$TESTBED_TALLY\"\n" + script);
    Models::WriteFile(programs_ / "compiled_library", "");
  }

  // A script for MockCompiled that leaves a finding.
  static std::string FindCompiled(const std::string& group) {
    return "printf '// %s\\n' 'compiler: g++' 'flags: -O2 -DMEMORY_CHECKED=0' 'program: P1' "
           "'input: 1' 'stress: move' 'failure: output' 'difference: 1 for 2' 'group: " +
           group + "' >\"$TMPDIR/new\"\nprintf '#line 1\\nthe source\\n' >>\"$TMPDIR/new\"\n" +
           "mv \"$TMPDIR/new\" \"$TEST_UNDECLARED_OUTPUTS_DIR/" + group + ".cpp\"\n";
  }

  static Path WriteScript(const Path& program, const std::string& script) {
    Models::WriteFile(program, "#!/bin/sh\n" + script);
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    return program;
  }

  // Each stage of `check` then holds at once.
  void MockEveryStage() const {
    for (const char* const name :
         {"regressions", "properties", "allocator_properties", "allocator_canaries"}) {
      Mock(name, "echo '[  PASSED  ] 3 tests.'");
    }
    for (const char* const name : {"fuzzer", "allocator_fuzzer"}) {
      Mock(name, "echo 'stat::number_of_executed_units: 50'");
    }
    MockCompiled();
  }

  Scratch scratch_;
  const Path folder_ = scratch_.NewFolder();
  const Path programs_ = scratch_.NewFolder();
};

}  // namespace Cli
