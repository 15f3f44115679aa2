#include "tools/compiled/Search.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/compiled/Generate.h"
#include "models/compiled/Random.h"
#include "tools/cli/Stopwatch.h"
#include "tools/compiled/Execute.h"
#include "tools/compiled/Reduction.h"

namespace Compiled {
namespace {

constexpr size_t kFewestPrograms = 2;
constexpr size_t kMostPrograms = 16;
// A generous guess, used only to make the last file of a search fit its time.
constexpr double kSecondsOfAProgram = 2.5;

constexpr uint64_t kInputs = 2;
constexpr size_t kStressesOfAnInput = 3;  // Besides the default pacing.

constexpr double kSecondsOfAReduction = 60;
// While the search goes on, the slow part of reducing may take this part of the time.
constexpr double kShareOfReducing = 0.15;

class Searcher {
 public:
  Searcher(Toolchain& toolchain, const SearchPlan& plan, const SearchObserver& observer)
      : toolchain_(toolchain), plan_(plan), observer_(observer) {}

  bool Run() {
    uint64_t number = 0;
    do {
      TryFile(number++);
    } while (!IsOver());
    return groups_.empty();
  }

 private:
  [[nodiscard]] double SecondsLeft() const { return plan_.seconds - age_.Seconds(); }
  [[nodiscard]] bool IsOver() const {
    return SecondsLeft() <= 0 || (!plan_.keep_going && !groups_.empty());
  }

  // Any four files in a row cover both compilers in both builds.
  Build ChooseBuild(uint64_t number, Random& random) {
    const std::vector<std::string> compilers = toolchain_.Compilers();
    const uint64_t turn = plan_.seed + number;
    Build build = {compilers[turn / 2 % compilers.size()], random.OneOf({0, 1, 2, 2, 3}), turn % 2 == 0};
    build.sanitized = random.Percent(20) && toolchain_.CanSanitize(build.compiler);
    return build;
  }

  void TryFile(uint64_t number) {
    const uint64_t seed = (uint64_t{plan_.seed} << 32) + number;
    Random random(~seed);
    const Build build = ChooseBuild(number, random);
    const auto affordable = static_cast<size_t>(std::max(0.0, SecondsLeft()) / kSecondsOfAProgram);
    const Node file = Generate(seed, std::clamp(affordable, kFewestPrograms, kMostPrograms));
    const std::vector<std::string> programs = ProgramsIn(file);
    std::filesystem::path executable;
    try {
      executable = toolchain_.Compile(ToSource(file), build, "generated");
    } catch (const CompileError& error) {
      return Report({build, Refusal({programs.front()}, error), kRefused, ToSource(file)});
    }
    ++covered_.counts["files"];
    ++covered_.counts[fmt::format("build:{}:-O{}:{}{}", build.compiler, build.optimisation,
                                  build.Checking(), build.sanitized ? ":asan" : "")];
    std::vector<Failure> failures;
    for (const std::string& program : programs) {
      if (auto failure = TryProgram(executable, program, random)) failures.push_back(*failure);
      observer_.on_progress(covered_);
      if (!failures.empty() && !plan_.keep_going) break;
    }
    if (!failures.empty()) Examine(file, build, failures);
  }

  std::optional<Failure> TryProgram(const std::filesystem::path& executable,
                                    const std::string& program, Random& random) {
    const std::vector<std::string>& all = AllStresses();
    Outcome outcome;
    for (uint64_t input = 1; input <= kInputs && !outcome.failure && !outcome.discarded; ++input) {
      std::vector<std::string> stresses(kStressesOfAnInput);
      for (std::string& stress : stresses) stress = all[random.Between(1, all.size() - 1)];
      outcome = Execute(executable, {program, input}, stresses);
      covered_ += outcome.covered;
    }
    ++covered_.counts[outcome.discarded ? "discarded programs" : "compiled programs"];
    return outcome.failure;
  }

  void Examine(const Node& file, const Build& build, const std::vector<Failure>& failures) {
    std::set<std::string> programs;
    for (const Failure& failure : failures) programs.insert(failure.setting.program);
    const std::filesystem::path switchable =
        toolchain_.Compile(ToSource(WithOnlyPrograms(file, programs), true), build, "switchable");
    for (const Failure& failure : failures) {
      if (IsOver() && !groups_.empty()) {
        ++covered_.counts["unexamined failures"];
        continue;
      }
      Reduction reduction(toolchain_, build, file, failure);
      if (const std::string group = reduction.TurnOffStatements(switchable); groups_.contains(group)) {
        ++covered_.counts[kHitsPrefix + group];
        continue;
      }
      const double allowed = age_.Seconds() * kShareOfReducing - seconds_reducing_;
      const Cli::Stopwatch spent;
      Report(reduction.Finish(groups_.empty() ? kSecondsOfAReduction
                                              : std::min(allowed, kSecondsOfAReduction)));
      seconds_reducing_ += spent.Seconds();
    }
    observer_.on_progress(covered_);
  }

  void Report(const Finding& finding) {
    ++covered_.counts[kHitsPrefix + finding.group];
    if (groups_.insert(finding.group).second) observer_.on_finding(finding);
    observer_.on_progress(covered_);
  }

  Toolchain& toolchain_;
  const SearchPlan& plan_;
  const SearchObserver& observer_;
  const Cli::Stopwatch age_;
  Models::Tally covered_;
  std::set<std::string> groups_;
  double seconds_reducing_ = 0;
};

}  // namespace

bool Search(Toolchain& toolchain, const SearchPlan& plan, const SearchObserver& observer) {
  return Searcher(toolchain, plan, observer).Run();
}

}  // namespace Compiled
