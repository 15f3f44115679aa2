#include "bench/driver/Costs.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <limits>
#include <sstream>
#include <stdexcept>

#include "models/runner/Files.h"

namespace Bench {
namespace {

using Words = std::vector<std::string>;

// A line from the operations program.
struct Trial {
  std::string name;
  double size = 0;
  double seconds = 0;
  double twin_seconds = 0;
};

class Survey {
 public:
  Survey(Session& session, Costs& costs, const Words& prefixes)
      : session_(session), costs_(costs), prefixes_(prefixes) {}

  void Time(const std::string& build, BuildCost OperationCost::* cost) {
    session_.show_progress("Timing the " + build + " build");
    const auto& sizes = costs_.timed_sizes;
    const std::vector<Trial> trials = Run({Program(build)}, {sizes.begin(), sizes.end()}, build);
    for (size_t index = 0; index < trials.size(); ++index) {
      const Trial& trial = trials[index];
      BuildCost& entry = Find(trial.name).*cost;
      entry.nanoseconds[index % sizes.size()] = 1e9 * trial.seconds / trial.size;
      entry.twin_nanoseconds[index % sizes.size()] = 1e9 * trial.twin_seconds / trial.size;
    }
  }

  void Count(const std::string& build, BuildCost OperationCost::* cost) {
    session_.show_progress("Counting instructions in the " + build + " build");
    // The first trial is left out: it pays for what is done only once.
    std::vector<size_t> sizes = {costs_.counted_sizes.front()};
    sizes.insert(sizes.end(), costs_.counted_sizes.begin(), costs_.counted_sizes.end());
    const std::string dumps = session_.scratch.NewFolder() / "dump";
    const std::vector<Trial> trials = Run(
        {"/usr/bin/env", "valgrind", "--quiet", "--tool=callgrind", "--callgrind-out-file=" + dumps,
         "--zero-before=MeasuredWork", "--dump-after=MeasuredWork", Program(build), "--once"},
        sizes, build);
    for (size_t index = 0; index < trials.size(); ++index) {
      if (index % sizes.size() == 0) continue;
      constexpr std::string_view kLabel = "\ntotals:";
      const std::string dump = Models::ReadFile(fmt::format("{}.{}", dumps, index + 1));
      (Find(trials[index].name).*cost).instructions[index % sizes.size() - 1] =
          std::stod(dump.substr(dump.rfind(kLabel)).substr(kLabel.size()));
    }
  }

 private:
  [[nodiscard]] std::string Program(const std::string& build) const {
    return session_.PathOf("operations_" + build);
  }

  std::vector<Trial> Run(Words command, const std::vector<size_t>& sizes,
                         const std::string& build) {
    for (const size_t size : sizes) command.push_back(fmt::format("--size={}", size));
    for (const std::string& prefix : prefixes_) command.push_back("--operation=" + prefix);
    const Printed printed = session_.Run(command);
    std::vector<Trial> trials;
    std::istringstream lines(printed.output);
    for (Trial trial; lines >> trial.name >> trial.size >> trial.seconds >> trial.twin_seconds;) {
      trials.push_back(trial);
    }
    if (printed.exit_code != 0) {
      costs_.failures.push_back(
          fmt::format("the {} build ended with status {}, after {}\n{}", build, printed.exit_code,
                      trials.empty() ? "no operation" : trials.back().name, printed.errors));
    } else if (trials.empty()) {
      throw std::runtime_error("--operation: no operation's name starts so");
    }
    return trials;
  }

  OperationCost& Find(const std::string& name) {
    const auto found = std::ranges::find(costs_.operations, name, &OperationCost::name);
    return found != costs_.operations.end() ? *found
                                            : costs_.operations.emplace_back(OperationCost{name});
  }

  Session& session_;
  Costs& costs_;
  const Words& prefixes_;
};

double ChildrenCpuSeconds() {
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// The least CPU time of three, for a file that ends with `last_line`.
double CompileSeconds(Session& session, const std::string& last_line) {
  const std::filesystem::path folder = session.scratch.NewFolder();
  Models::WriteFile(folder / "File.cc",
                    "#include <chrono>\n#include <memory>\n#include <string>\n" + last_line);
  double least = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 3; ++round) {
    const double before = ChildrenCpuSeconds();
    session.RunTool({session.compiler == "gcc" ? "g++" : "clang++-19", "-std=c++20", "-O2", "-I",
                     session.workspace.Root() / "src", "-c", folder / "File.cc", "-o",
                     folder / "File.o"});
    least = std::min(least, ChildrenCpuSeconds() - before);
  }
  return least;
}

double WorseRatio(const std::array<double, 2>& over, const std::array<double, 2>& under) {
  return std::max(over[0] / under[0], over[1] / under[1]);
}

}  // namespace

double BuildCost::Growth() const {
  return WorseRatio({instructions[1], instructions[2]}, {instructions[0], instructions[1]});
}

double OperationCost::TwinRatio() const {
  if (unchecked.twin_nanoseconds[0] == 0) return 0;
  return WorseRatio(unchecked.nanoseconds, unchecked.twin_nanoseconds);
}

double OperationCost::CheckedRatio() const {
  return WorseRatio(checked.nanoseconds, unchecked.nanoseconds);
}

double OperationCost::Growth() const { return std::max(unchecked.Growth(), checked.Growth()); }

Costs MeasureCosts(Session& session, size_t large, const Words& prefixes) {
  const size_t small = large / 1000;
  Costs costs = {{small, large}, {small, 10 * small, 100 * small}};
  Survey survey(session, costs, prefixes);
  for (const auto measure : {&Survey::Time, &Survey::Count}) {
    (survey.*measure)("unchecked", &OperationCost::unchecked);
    (survey.*measure)("checked", &OperationCost::checked);
    if (!costs.failures.empty()) {
      costs.operations.clear();
      return costs;
    }
  }
  session.show_progress("Compiling Memory.h");
  costs.header_seconds =
      CompileSeconds(session, "#include \"memory/Memory.h\"\n") - CompileSeconds(session, "");
  return costs;
}

}  // namespace Bench
