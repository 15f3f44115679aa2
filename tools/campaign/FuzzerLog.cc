#include "tools/campaign/FuzzerLog.h"

#include <algorithm>
#include <charconv>

#include "models/runner/Finding.h"

namespace Campaign {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kMaxReportBytes = 64 << 10;
constexpr size_t kMaxDifferenceBytes = 300;

bool Has(std::string_view text, std::string_view part) { return text.find(part) != kNowhere; }

std::string_view After(std::string_view text, std::string_view label) {
  const size_t found = text.find(label);
  return found == kNowhere ? "" : text.substr(found + label.size());
}

std::string_view FirstLine(std::string_view text) { return text.substr(0, text.find('\n')); }

uint64_t NumberAfter(std::string_view text, std::string_view label) {
  const std::string_view rest = After(text, label);
  uint64_t number = 0;
  std::from_chars(rest.data(), rest.data() + rest.size(), number);
  return number;
}

// Such as "#512\tNEW    cov: 90 ft: 130 corp: 9/80b lim: 4096 exec/s: 256 rss: 40Mb".
std::string_view LastStatusLine(std::string_view log) {
  const size_t end = log.rfind(" exec/s: ");
  return end == kNowhere ? log.substr(0, 0) : FirstLine(log.substr(log.rfind('\n', end) + 1));
}

// The checked build says why before it aborts.
std::string_view ReasonForAbort(std::string_view report) {
  for (; !report.empty(); report = After(report, "\n")) {
    const std::string_view line = FirstLine(report);
    if (!line.empty() && !line.starts_with("INFO:") && !line.starts_with("Running") &&
        !Has(line, ": Running ") && !Has(line, "libFuzzer")) {
      return line;
    }
    if (Has(line, "ERROR: libFuzzer")) break;
  }
  return "the fuzzer ended without saying why";
}

}  // namespace

FuzzerFigures FiguresIn(std::string_view log) {
  const std::string_view line = LastStatusLine(log);
  return {.started = Has(log, "INFO: Seed:"),
          .loaded = Has(log, "\tINITED"),
          .programs = std::max(NumberAfter(line, "#"),
                               NumberAfter(log, "stat::number_of_executed_units: ")),
          .programs_a_second = NumberAfter(line, " exec/s: "),
          .edges = NumberAfter(line, " cov: "),
          .features = NumberAfter(line, " ft: ")};
}

Models::Provenance FailureIn(std::string_view log) {
  const auto failure = [](std::string_view kind, std::string_view difference) {
    return Models::Provenance{"", std::string(kind.substr(0, kind.find_first_of(" \n"))),
                              std::string(FirstLine(difference).substr(0, kMaxDifferenceBytes))};
  };
  if (Has(log, "libFuzzer: timeout")) return failure(Models::kHang, "the input did not end");
  if (Has(log, "libFuzzer: out-of-memory")) return failure(kOutOfMemory, "past the memory limit");
  if (Has(log, "ERROR: LeakSanitizer")) return failure(Models::kLeak, "LeakSanitizer found a leak");
  if (const auto rest = After(log, "SUMMARY: AddressSanitizer: "); !rest.empty()) {
    return failure(rest, rest);
  }
  if (const auto rest = After(log, ": runtime error: "); !rest.empty()) {
    return failure(Models::kUndefinedBehavior, rest);
  }
  // The next line says where, and then what.
  const std::string_view assertion = After(log, "ASSERTION FAILED: ");
  if (!assertion.empty() && !assertion.starts_with(Models::kAbort)) {
    return failure(assertion, After(FirstLine(After(assertion, "\n")), ": "));
  }
  return failure(Has(log, "deadly signal") ? Models::kAbort : Models::kCrash,
                 ReasonForAbort(ReportIn(log)));
}

std::string ReportIn(std::string_view log) {
  const std::string_view line = LastStatusLine(log);
  log.remove_prefix(line.data() + line.size() - log.data());
  if (log.size() <= kMaxReportBytes) return std::string(log);
  constexpr size_t kHalf = kMaxReportBytes / 2;
  return std::string(log.substr(0, kHalf)) + "\n[...]\n" +
         std::string(log.substr(log.size() - kHalf));
}

}  // namespace Campaign
