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

constexpr const char* kThreadTests[] = {"//fuzz/stress:tsan_test_checked",
                                        "//fuzz/stress:tsan_test_unchecked",
                                        "//properties/handshake:quick_test"};

std::vector<std::string> PatternsFor(const Change& change) {
  std::set<std::string> patterns = {"//src/..."};
  for (const std::string_view label : kThreadTests) {
    const std::string package(label.substr(2, label.find(':') - 2));
    if (change.TouchesCollector() && change.after.contains(package + "/BUILD")) {
      patterns.emplace(label);
    }
  }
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

Copy::BuildOptions OptionsFor(const Change& change, const Waivers& waivers,
                              const std::set<std::string>& left_out) {
  Copy::BuildOptions options;
  // The scripts check what the headers let through, and one compiles the whole library.
  if (change.LibraryFiles(".cc").size() == change.paths.size()) {
    options.flags = {"--test_lang_filters=-sh", "--build_tests_only"};
  }
  if (!waivers.empty() && options.flags.empty()) {
    options.flags.push_back(
        fmt::format("--test_env={}={}", Models::kWaiverVariable, ToText(waivers)));
  }
  if (!left_out.empty()) {
    options.flags.push_back(fmt::format("--test_filter=-{}", fmt::join(left_out, ":")));
  }
  return options;
}

// Runs the programs that failed on another side's code.
Logs Compare(Workshop& workshop, Side side, const Logs& failed, const Copy::BuildOptions& options) {
  workshop.Show("running the failed tests again");
  std::vector<std::string> labels;
  for (const auto& [label, log] : failed) labels.push_back(label);
  try {
    return workshop.Open(side).Test(labels, options);
  } catch (const Copy::BazelError&) {
    throw;
  } catch (const std::runtime_error&) {
    // What cannot be built excuses nothing.
    return {};
  }
}

bool Shows(const Logs& logs, const std::string& label, const TestFailure& failure) {
  return logs.contains(label) && std::ranges::count(FailuresIn(logs.at(label)), failure) != 0;
}

// From where that test began.
std::string PartOfLog(const std::string& log, const TestFailure& failure) {
  const size_t start = log.find("[ RUN      ] " + failure.name + '\n');
  if (start == std::string::npos) return log;
  return log.substr(start, log.find("[ RUN      ] ", start + 1) - start);
}

class UnitTests {
 public:
  UnitTests(Workshop& workshop, const Waivers& waivers, Report& report)
      : workshop_(workshop), waivers_(waivers), report_(report) {}

  StageResult Run() {
    // A crash hides the tests after it, so one that is excused is left out of another run.
    for (size_t left_out = SIZE_MAX; left_out != left_out_.size() && !report_.fault;) {
      left_out = left_out_.size();
      RunOnce();
    }
    for (const auto& [name, asserts] : costs_) {
      report_.costs.push_back({name, fmt::format("a unit test of {}", asserts)});
    }
    if (!need_moving_.empty()) {
      report_.costs.push_back(
          {fmt::format("{} unit tests that need an object to move", need_moving_.size()),
           fmt::format("they fail with {} too", kUnmovingDesign)});
    }
    for (const std::string& name : older_) {
      report_.warnings.push_back(fmt::format("The unchanged code fails {} too.", name));
    }
    if (report_.fault) {
      report_.fault->summary = fmt::format("failed: {}", fmt::join(faults_, ", "));
      result_.outcome = "unsafe";
    }
    return result_;
  }

 private:
  void RunOnce() {
    const Copy::BuildOptions options = OptionsFor(workshop_.GetChange(), waivers_, left_out_);
    Copy::Folder& copy = workshop_.Open(Side::kAfter);
    workshop_.Show("building and running the unit tests");
    const Logs failed = copy.Test(PatternsFor(workshop_.GetChange()), options);
    result_.covered.counts["test programs"] = copy.TestCount();
    if (failed.empty()) return;

    const Logs again = Compare(workshop_, Side::kAfter, failed, options);
    const Logs before = Compare(workshop_, Side::kBefore, failed, options);
    // Only once the search has shown, on its own, that objects stay where they are.
    const bool unmoving = waivers_.contains(
        std::string(Models::kCostNames[static_cast<size_t>(Models::Cost::kMoving)]));
    const Logs unmoved = unmoving ? Compare(workshop_, Side::kUnmoving, failed, options) : Logs();
    for (const auto& [label, log] : failed) {
      for (const TestFailure& failure : FailuresIn(log)) {
        const std::string name = failure.name.empty() ? label : failure.name;
        const Fault fault = {result_.title, name + " failed", PartOfLog(log, failure)};
        const CostTest* const cost = failure.crashed ? nullptr : AsCost(name, fault.log);
        if (Shows(before, label, failure)) {
          if (older_.insert(name).second && failure.name.empty()) Doubt(fault, kOlder);
        } else if (cost != nullptr) {
          costs_[name] = cost->asserts;
        } else if (!Shows(again, label, failure)) {
          Doubt(fault, kUnsteady);
        } else if (!Shows(unmoved, label, failure) || failure.name.empty()) {
          faults_.insert(name);
          if (!report_.fault) report_.Blame(fault);
        } else if (report_.Covered().Count("objects_moved") == 0) {
          need_moving_.insert(name);
        } else {
          Doubt(fault, "it needs an object to move, and this collector moves some but not others");
        }
        if (failure.crashed && !failure.name.empty()) left_out_.insert(name);
      }
    }
  }

  void Doubt(const Fault& fault, const std::string& why) {
    if (doubted_.insert(fault.summary).second) result_.outcome = report_.Doubt(fault, why);
  }

  Workshop& workshop_;
  const Waivers& waivers_;
  Report& report_;
  StageResult result_ = {"unit tests", "held"};
  std::map<std::string, std::string_view> costs_;
  std::set<std::string> doubted_;
  std::set<std::string> faults_;
  std::set<std::string> left_out_;
  std::set<std::string> need_moving_;
  std::set<std::string> older_;
};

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
  return UnitTests(workshop, waivers, report).Run();
}

}  // namespace Validate
