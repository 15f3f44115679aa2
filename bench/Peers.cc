// The collector beside Boehm and shared_ptr: each run in a process of its own, interleaved.

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "bench/Contestants.h"
#include "bench/Workloads.h"

namespace Bench {
namespace {

struct Result {
  Times times;
  double peak_megabytes = 0;
};

struct Entry {
  std::string workload;
  std::string heap;
  std::function<std::optional<Times>()> run;
  std::vector<Result> results;

  [[nodiscard]] Result Median() const { return results[results.size() / 2]; }
};

std::optional<Result> RunInChild(const Entry& entry) {
  int ends[2];
  if (pipe(ends) != 0) return std::nullopt;
  const pid_t child = fork();
  if (child == 0) {
    const std::optional<Times> times = entry.run();
    std::_Exit(times.has_value() && write(ends[1], &*times, sizeof(Times)) > 0 ? 0 : 1);
  }
  close(ends[1]);
  Result result;
  const bool reported = read(ends[0], &result.times, sizeof(Times)) == sizeof(Times);
  close(ends[0]);
  rusage usage{};
  if (child < 0 || wait4(child, nullptr, 0, &usage) < 0 || !reported) return std::nullopt;
  result.peak_megabytes = Megabytes(static_cast<std::size_t>(usage.ru_maxrss) * 1024);
  return result;
}

template <class Heap>
void Enter(std::vector<Entry>& entries, const std::string& heap, int depth, std::size_t objects) {
  const auto add = [&](const std::string& workload, auto run) {
    entries.push_back({workload, heap, [run] { return Heap::Start(), run(); }, {}});
  };
  add("binary-trees", [depth] { return BinaryTrees<Heap>(depth); });
  if constexpr (requires { Heap::Collect(); }) {
    add("random-graph", [objects] { return RandomGraph<Heap>(objects); });
  }
}

void Print(std::vector<Entry>& entries) {
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::tuple(entry.workload, entry.heap != "Memory", entry.heap);
  });
  fmt::print("{:14}{:12}{:>9}{:>18}{:>9}{:>9}{:>12}\n", "workload", "heap", "wall s", "(range)",
             "CPU s", "peak MB", "wall / ours");
  double ours = 0;
  for (Entry& entry : entries) {
    std::ranges::sort(entry.results, {}, [](const Result& result) { return result.times.wall; });
    const Result median = entry.Median();
    if (entry.heap == "Memory") ours = median.times.wall;
    fmt::print("{:14}{:12}{:9.3f}{:>18}{:9.3f}{:9.0f}{:12.2f}\n", entry.workload, entry.heap,
               median.times.wall,
               fmt::format("({:.3f} to {:.3f})", entry.results.front().times.wall,
                           entry.results.back().times.wall),
               median.times.cpu, median.peak_megabytes, median.times.wall / ours);
  }
}

}  // namespace
}  // namespace Bench

int main(int argc, char** argv) {
  int rounds = 3;
  int depth = 20;
  std::size_t objects = 4'000'000;
  std::vector<std::string> only;
  CLI::App app("Times the collector beside Boehm and shared_ptr.");
  app.add_option("--rounds", rounds, "Runs of each; the median is shown")->check(CLI::Range(1, 99));
  app.add_option("--depth", depth, "Of binary-trees")->check(CLI::Range(4, 24));
  app.add_option("--objects", objects, "In the random graph")->check(CLI::Range(1, 100'000'000));
  app.add_option("--workload", only, "Run only these")
      ->check(CLI::IsMember({"binary-trees", "random-graph"}));
  CLI11_PARSE(app, argc, argv);

  std::vector<Bench::Entry> entries;
  Bench::Enter<Bench::Ours>(entries, "Memory", depth, objects);
  Bench::Enter<Bench::Boehm>(entries, "Boehm", depth, objects);
  Bench::Enter<Bench::SharedPtr>(entries, "shared_ptr", depth, objects);
  std::erase_if(entries, [&](const Bench::Entry& entry) {
    return !only.empty() && std::ranges::count(only, entry.workload) == 0;
  });

  for (int round = 0; round < rounds; ++round) {
    for (Bench::Entry& entry : entries) {
      const std::optional<Bench::Result> result = Bench::RunInChild(entry);
      if (!result.has_value()) {
        fmt::print(stderr, "{} on {} crashed or gave a wrong result\n", entry.workload, entry.heap);
        return 1;
      }
      entry.results.push_back(*result);
    }
  }
  Bench::Print(entries);
}
