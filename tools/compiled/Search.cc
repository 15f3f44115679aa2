#include "tools/compiled/Search.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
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
constexpr size_t kMostPrograms = 10;
// A generous guess, used only to make the last file of a search fit its time.
constexpr double kSecondsOfAProgram = 2.5;

constexpr uint64_t kInputs = 2;
constexpr size_t kStressesOfAnInput = 3;  // Besides the default pacing.

constexpr uint64_t kToleranceOfRepeats = 4;

constexpr double kSecondsOfAReduction = 60;
// While the search goes on, the slow part of reducing may take this part of the time.
constexpr double kShareOfReducing = 0.2;
constexpr double kLeastSecondsOfAReduction = 3;
constexpr double kLeastSecondsFromScratch = 10;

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

  [[nodiscard]] bool HasEnough() const { return IsOver() && !groups_.empty(); }

  // Any four files in a row cover both compilers in both builds.
  Build ChooseBuild(uint64_t number, Random& random) {
    const std::vector<std::string> compilers = toolchain_.Compilers();
    const uint64_t turn = plan_.seed + number;
    Build build = {compilers[turn / 2 % compilers.size()], random.OneOf({0, 1, 2, 2, 3}),
                   turn % 2 == 0};
    build.sanitized = random.Percent(20) && toolchain_.CanSanitize(build.compiler);
    return build;
  }

  // The more often a feature has failed, the more files leave it out, to look behind its failure.
  Features ChooseAvoided(Random& random) const {
    Features avoided;
    for (size_t i = 0; i < avoided.size(); ++i) {
      uint64_t hits = 0;
      for (const std::string& group : groups_) {
        if (group.find(kFeatureNames[i], 1) != std::string::npos)
          hits += covered_.Count(kHitsPrefix + group);
      }
      avoided[i] = random.Below(hits * hits + kToleranceOfRepeats) >= kToleranceOfRepeats;
    }
    return avoided;
  }

  void TryFile(uint64_t number) {
    const uint64_t seed = (uint64_t{plan_.seed} << 32) + number;
    Random random(~seed);
    const Build build = ChooseBuild(number, random);
    const auto affordable = static_cast<size_t>(std::max(0.0, SecondsLeft()) / kSecondsOfAProgram);
    const Node file = Generate(seed, std::clamp(affordable, kFewestPrograms, kMostPrograms),
                               ChooseAvoided(random));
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

  // It tries the plainest build first, which is quicker and says whether the optimiser matters.
  void Examine(const Node& file, const Build& build, const std::vector<Failure>& failures) {
    std::list<Reduction> waiting;
    for (const Failure& failure : failures) waiting.emplace_back(toolchain_, build, file, failure);
    std::vector<Build> builds = {{build.compiler, 0, build.checked, false}};
    if (build != builds.front()) builds.push_back(build);
    for (const Build& tried : builds) {
      if (waiting.empty()) break;
      std::set<std::string> programs;
      for (const Reduction& reduction : waiting) programs.insert(reduction.Program());
      const std::filesystem::path switchable =
          toolchain_.Compile(ToSource(WithOnlyPrograms(file, programs), true), tried, "switchable");
      waiting.remove_if([&](Reduction& reduction) {
        const bool settled = HasEnough() || reduction.TurnOffStatements(switchable, tried);
        if (settled) Conclude(reduction);
        return settled;
      });
    }
    // The switches change what the optimiser does, and so hid these.
    for (Reduction& reduction : waiting) Conclude(reduction);
    observer_.on_progress(covered_);
  }

  void Conclude(Reduction& reduction) {
    const std::string group = reduction.LikelyGroup();
    if (groups_.contains(group)) {
      ++covered_.counts[kHitsPrefix + group];
    } else if (HasEnough()) {
      ++covered_.counts["unexamined failures"];
    } else {
      const double allowed = age_.Seconds() * kShareOfReducing - seconds_reducing_;
      const double least = group.empty() ? kLeastSecondsFromScratch : kLeastSecondsOfAReduction;
      const Cli::Stopwatch spent;
      Report(reduction.Finish(plan_.keep_going ? std::clamp(allowed, least, kSecondsOfAReduction)
                                               : kSecondsOfAReduction));
      seconds_reducing_ += spent.Seconds();
    }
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
