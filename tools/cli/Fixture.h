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
    const Path program = Write(name + ".sh", "#!/bin/sh\n" + script);
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    InstallInBothBuilds(name, program);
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
  }

  Scratch scratch_;
  const Path folder_ = scratch_.NewFolder();
  const Path programs_ = scratch_.NewFolder();
};

}  // namespace Cli
