#pragma once

// A program that failed, and how it is shown and saved.

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "models/harness/Outcome.h"
#include "models/program/Program.h"

namespace Models {

struct Finding {
  Program program;       // Its provenance holds the build, the kind of failure and the difference.
  size_t operation = 0;  // As in Failure.
  std::string log = {};  // What the process wrote to standard error, such as a sanitizer's report.

  // An oracle's name, a sanitizer's name for the error, or one of the kinds below.
  [[nodiscard]] const std::string& Kind() const { return program.provenance.oracle; }
  [[nodiscard]] const std::string& Difference() const { return program.provenance.difference; }
};

inline constexpr std::string_view kAbort = "abort";
inline constexpr std::string_view kCrash = "crash";
inline constexpr std::string_view kDeterminism = "determinism";
inline constexpr std::string_view kException = "exception";
inline constexpr std::string_view kHang = "hang";
inline constexpr std::string_view kLeak = "leak";
inline constexpr std::string_view kUndefinedBehavior = "undefined-behavior";

// The processor time that one operation may take before it counts as a hang. A trace with counts
// larger than any generator draws is given longer.
inline constexpr std::chrono::seconds kHangLimit(10);
std::chrono::seconds HangLimitFor(const Program& program);

// A difference begins with these words, which say how the program was being run.
std::string_view ContextOf(Moving moving);
Moving MovingOf(std::string_view difference);
inline Moving MovingOf(const Finding& finding) { return MovingOf(finding.Difference()); }

// A trace whose first line, a comment, gives the operation. The log is left out.
std::string ToTrace(const Finding& finding);
std::optional<Finding> FromTrace(std::string_view text);

// Such as "operation 3 (drop r1)".
std::string DescribeOperation(const Finding& finding);

// The log, a line `ASSERTION FAILED: kind`, where and what, and the trace.
std::string DescribeFinding(const Finding& finding);

// Names the file after its kind and contents. Throws std::system_error.
std::filesystem::path SaveFinding(const Finding& finding, const std::filesystem::path& folder);

// The environment variable that holds the path of a packaged test-bed. Not set in a checkout.
inline constexpr char kPackagedVariable[] = "TESTBED_PACKAGED";

std::string QuoteForShell(std::string_view word);
std::string ReplayCommand(const std::filesystem::path& trace);

struct FuzzerNames {
  const char* label;    // For `bazel run`.
  const char* program;  // In a packaged test-bed, less the build.
};
inline constexpr FuzzerNames kAllocatorFuzzer = {"//fuzz/allocator:allocator_fuzz_bin",
                                                 "allocator_fuzzer"};

// What starts the fuzzer, in a checkout or a packaged test-bed. Its flags and inputs may follow.
std::string FuzzerCommand(const FuzzerNames& fuzzer, const std::string& build);

// Bazel's undeclared outputs, else TESTBED_FINDINGS_DIR, else the current folder.
std::filesystem::path DefaultFindingsFolder();

// Where ReportFinding saves, in place of the default.
void SetFindingsFolder(const std::filesystem::path& folder);

// Prints the failure and the trace to standard error, saves the trace, and says how to replay it.
void ReportFinding(const Finding& finding);

}  // namespace Models
