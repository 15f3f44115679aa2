#include "models/runner/Finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "models/program/Bytes.h"
#include "models/program/Text.h"
#include "models/runner/Files.h"

namespace Models {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOperationComment = "# Operations that held before the failure: ";

fs::path& FindingsFolder() {
  // Never destroyed: a sanitizer can report while the process exits.
  static auto* const folder = new fs::path(DefaultFindingsFolder());
  return *folder;
}

// Bazel moves a test's outputs from its sandbox to the same place under the workspace's link.
fs::path LastingPath(const fs::path& saved) {
  const std::string path = fs::absolute(saved).lexically_normal();
  const size_t link = path.rfind("/bazel-out/");
  return link == std::string::npos ? path : path.substr(link + 1);
}

}  // namespace

std::chrono::seconds HangLimitFor(const Program& program) {
  return FitsInBytes(program) ? kHangLimit : 30 * kHangLimit;
}

std::string_view ContextOf(Moving moving) {
  constexpr std::string_view kContexts[] = {
      "", "with one-cycle moving: ", "with two-cycle moving: ", "with no moving: "};
  return kContexts[static_cast<size_t>(moving)];
}

Moving MovingOf(std::string_view difference) {
  for (const Moving moving : {Moving::kOneCycle, Moving::kTwoCycle, Moving::kNever}) {
    if (difference.starts_with(ContextOf(moving))) return moving;
  }
  return Moving::kAsWritten;
}

std::string ToTrace(const Finding& finding) {
  return fmt::format("{}{}\n{}", kOperationComment, finding.operation, Print(finding.program));
}

std::optional<Finding> FromTrace(std::string_view text) {
  if (!text.starts_with(kOperationComment)) return std::nullopt;
  Parsed parsed = Parse(text);
  if (parsed.error) return std::nullopt;
  Finding finding{std::move(parsed.program)};
  text.remove_prefix(kOperationComment.size());
  std::from_chars(text.data(), text.data() + text.size(), finding.operation);
  return finding;
}

std::string DescribeOperation(const Finding& finding) {
  const std::vector<Operation>& operations = finding.program.operations;
  if (finding.operation >= operations.size()) return "the final collection or the heap's end";
  return fmt::format("operation {} ({})", finding.operation + 1,
                     Print(operations[finding.operation]));
}

std::string DescribeFinding(const Finding& finding) {
  return fmt::format("{}\nASSERTION FAILED: {}\nIn the {} build, at {}: {}\n\n{}\n", finding.log,
                     finding.Kind(), finding.program.provenance.build, DescribeOperation(finding),
                     finding.Difference(), ToTrace(finding));
}

fs::path SaveFinding(const Finding& finding, const fs::path& folder) {
  const std::string trace = ToTrace(finding);
  const auto hash = static_cast<uint32_t>(std::hash<std::string>()(trace));
  fs::path path = folder / fmt::format("{}-{:08x}.trace", finding.Kind(), hash);
  fs::create_directories(folder);
  WriteFile(path, trace);
  return path;
}

std::string QuoteForShell(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

std::string ReplayCommand(const fs::path& trace) {
  const bool like_an_option = trace.native().starts_with('-');
  const char* const packaged = std::getenv(kPackagedVariable);
  return QuoteForShell(packaged != nullptr ? packaged : "./testbed") + " replay " +
         QuoteForShell((like_an_option ? "./" : "") + trace.native());
}

std::string FuzzerCommand(const FuzzerNames& fuzzer, const std::string& build) {
  const char* const packaged = std::getenv(kPackagedVariable);
  if (packaged == nullptr) {
    return fmt::format("tools/bazel run {} {} --", QuoteForShell("--config=" + build),
                       fuzzer.label);
  }
  // The programs load the libfmt that lies beside them.
  const std::string programs = fs::path(packaged).parent_path().parent_path() / "libexec/memory";
  return fmt::format("LD_LIBRARY_PATH={} {}", QuoteForShell(programs),
                     QuoteForShell(fmt::format("{}/{}_{}", programs, fuzzer.program, build)));
}

fs::path DefaultFindingsFolder() {
  for (const char* const variable : {"TEST_UNDECLARED_OUTPUTS_DIR", "TESTBED_FINDINGS_DIR"}) {
    const char* const folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return folder;
  }
  return ".";
}

void SetFindingsFolder(const fs::path& folder) { FindingsFolder() = folder; }

void ReportFinding(const Finding& finding) {
  fmt::print(stderr, "{}", DescribeFinding(finding));
  try {
    const fs::path saved = SaveFinding(finding, FindingsFolder());
    fmt::print(stderr, "Saved. To replay it, in the project's root:\n  {}\n",
               ReplayCommand(LastingPath(saved)));
  } catch (const std::system_error& error) {
    fmt::print(stderr, "Not saved ({}). Copy the trace above to a file, and run:\n  {}\n",
               error.what(), ReplayCommand("FILE.trace"));
  }
}

}  // namespace Models
