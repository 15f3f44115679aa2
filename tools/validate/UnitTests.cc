#include "tools/validate/UnitTests.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "models/harness/Costs.h"
#include "tools/copy/Git.h"
#include "tools/validate/CostTests.h"

namespace Validate {
namespace {

namespace fs = std::filesystem;

using Logs = std::map<std::string, std::string>;

std::vector<std::string> PatternsFor(const Change& change) {
  std::set<std::string> patterns = {"//src/..."};
  for (const std::string& path : change.paths) {
    if (path.starts_with("src/") || path.ends_with(".md")) continue;
    fs::path package = fs::path(path).parent_path();
    while (!package.empty() && !change.after.contains(package / "BUILD")) {
      package = package.parent_path();
    }
    if (!package.empty()) patterns.insert(fmt::format("//{}:all", package.native()));
  }
  return {patterns.begin(), patterns.end()};
}

Copy::BuildOptions OptionsFor(const Change& change, const Waivers& waivers, Report& report) {
  Copy::BuildOptions options;
  // The scripts check what the headers let through, and one compiles the whole library.
  if (change.LibraryFiles(".cc").size() == change.paths.size()) {
    options.flags = {"--test_lang_filters=-sh", "--build_tests_only"};
  }
  if (!waivers.empty()) {
    options.flags.push_back(
        fmt::format("--test_env={}={}", Models::kWaiverVariable, ToText(waivers)));
  }
  if (waivers.contains(
          std::string(Models::kCostNames[static_cast<size_t>(Models::Cost::kMoving)]))) {
    options.flags.push_back(
        fmt::format("--test_filter=-{}", fmt::join(TestsThatNeedMoving(), ":")));
    report.warnings.push_back(
        fmt::format("The {} unit tests that need an object to move were left out.",
                    TestsThatNeedMoving().size()));
  }
  return options;
}

Logs FailedBefore(Workshop& workshop, const Logs& failed, const Copy::BuildOptions& options) {
  Copy::Folder& copy = workshop.Open(Side::kBefore);
  workshop.Show("the failed tests, on the unchanged code");
  std::vector<std::string> labels;
  for (const auto& [label, log] : failed) labels.push_back(label);
  try {
    return copy.Test(labels, options);
  } catch (const Copy::BuildError&) {
    // One of them is new.
    return {};
  }
}

// From where that test began.
std::string PartOfLog(const std::string& log, const TestFailure& failure) {
  const size_t start = log.find("[ RUN      ] " + failure.name + '\n');
  if (start == std::string::npos) return log;
  return log.substr(start, log.find("[ RUN      ] ", start + 1) - start);
}

}  // namespace

std::vector<TestFailure> FailuresIn(const std::string& log) {
  constexpr size_t kTagLength = std::string_view("[ RUN      ] ").size();
  std::vector<TestFailure> failures;
  std::string running;
  bool reported_outside_a_test = false;
  for (const std::string& line : Copy::Split(log, '\n')) {
    if (line.starts_with("[ RUN      ] ")) {
      if (!running.empty()) failures.push_back({running, true});
      running = line.substr(kTagLength);
    } else if (running.empty()) {
      reported_outside_a_test |= line.find("Sanitizer") != std::string::npos && line[0] != '[';
    } else if (line.find("[  FAILED  ] " + running) != std::string::npos) {
      failures.push_back({std::exchange(running, ""), false});
    } else if (line.find("] " + running + " (") != std::string::npos) {
      running.clear();
    }
  }
  if (!running.empty()) failures.push_back({running, true});
  if (failures.empty() || reported_outside_a_test) failures.push_back({"", true});
  return failures;
}

StageResult RunUnitTests(Workshop& workshop, const Waivers& waivers, Report& report) {
  StageResult result{"unit tests", "held"};
  const Copy::BuildOptions options = OptionsFor(workshop.GetChange(), waivers, report);
  Copy::Folder& copy = workshop.Open(Side::kAfter);
  workshop.Show("building and running the unit tests");
  const Logs failed = copy.Test(PatternsFor(workshop.GetChange()), options);
  result.covered.counts["test programs"] = copy.TestCount();
  if (failed.empty()) return result;

  const Logs before = FailedBefore(workshop, failed, options);
  std::vector<std::string> faults;
  std::set<std::string> seen;
  for (const auto& [label, log] : failed) {
    for (const TestFailure& failure : FailuresIn(log)) {
      const std::string name = failure.name.empty() ? label : failure.name;
      const auto cost = std::ranges::find(CostTests(), name, &CostTest::name);
      if (before.contains(label) &&
          std::ranges::count(FailuresIn(before.at(label)), failure) != 0) {
        report.warnings.push_back(fmt::format("The unchanged code fails {} too{}.", name,
                                              name == label ? "" : ", in " + label));
        // It hid the tests after it.
        if (failure.crashed) {
          report.older_faults.push_back({result.title, name + " crashed", PartOfLog(log, failure),
                                         std::nullopt, "tools/bazel test " + label});
          result.outcome = "failed before";
        }
      } else if (cost != CostTests().end() && !failure.crashed) {
        if (!seen.insert(name).second) continue;
        report.costs.push_back({name, fmt::format("a unit test of {}", cost->asserts)});
      } else {
        if (std::ranges::count(faults, name) == 0) faults.push_back(name);
        if (report.fault) continue;
        report.fault = {result.title, "", PartOfLog(log, failure), std::nullopt,
                        "tools/bazel test " + label};
      }
    }
  }
  if (report.fault) {
    report.fault->summary = fmt::format("failed: {}", fmt::join(faults, ", "));
    result.outcome = "unsafe";
  }
  return result;
}

}  // namespace Validate
