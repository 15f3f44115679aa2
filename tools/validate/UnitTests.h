#pragma once

#include <string>
#include <vector>

#include "tools/validate/Judge.h"
#include "tools/validate/Report.h"
#include "tools/validate/Workshop.h"

namespace Validate {

struct TestFailure {
  std::string name;  // GoogleTest's, or empty if the program failed outside any test.
  bool crashed;      // More than an assertion failed.

  bool operator==(const TestFailure&) const = default;
};

// From the log of a test program that failed. Never empty.
std::vector<TestFailure> FailuresIn(const std::string& log);

// Runs the library's tests, and those of any other package that the change touches.
StageResult RunUnitTests(Workshop& workshop, const Waivers& waivers, Report& report);

}  // namespace Validate
