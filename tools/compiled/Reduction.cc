#include "tools/compiled/Reduction.h"

#include <utility>
#include <vector>

#include "models/compiled/Reduce.h"
#include "tools/cli/Stopwatch.h"

namespace Compiled {
namespace {

constexpr double kMostSecondsTurningOff = 15;
// The features of a larger program say nothing about why it fails.
constexpr size_t kMostStatementsOfAGroup = 30;

Ids IdsIn(const Node& file) {
  Ids ids;
  ForEach(file, [&](const Node& node) { ids.insert(node.id); });
  return ids;
}

// One lost object may be seen by any of these, depending on what takes its place.
bool IsDamage(const std::string& oracle) {
  return oracle == "output" || oracle == "destructor" || oracle == "alarm" || oracle == "crash";
}

}  // namespace

Reduction::Reduction(Toolchain& toolchain, const Build& build, Node file, Failure failure)
    : toolchain_(toolchain),
      best_{std::move(file), build},
      failure_(std::move(failure)),
      alone_(WithOnlyPrograms(best_.file, {failure_.setting.program})) {}

bool Reduction::IsAlike(const Outcome& outcome) const {
  if (!outcome.failure) return false;
  const Failure& other = *outcome.failure;
  // A candidate that fails with no collection at all was probably broken by the reduction.
  if (other.setting.stress == kReference || failure_.setting.stress == kReference) {
    return other.setting.stress == failure_.setting.stress && other.oracle == failure_.oracle;
  }
  return other.oracle == failure_.oracle || (IsDamage(other.oracle) && IsDamage(failure_.oracle));
}

// Coarse, since a statement that the failure does not need may still hold one that it does.
std::string Reduction::GroupOf(const Version& version) const {
  std::string group = IsDamage(failure_.oracle) ? "damage" : failure_.oracle;
  if (failure_.setting.stress == kReference) group = kReference;
  size_t statements = 0;
  ForEach(version.file, [&](const Node& node) { statements += node.IsStatement(); });
  if (statements > kMostStatementsOfAGroup) return group + "+unreduced";
  const Features features = FeaturesOf(version.file);
  const auto add_first = [&](size_t first, size_t end) {
    while (first < end && !features[first]) ++first;
    if (first < end) group += '+' + std::string(kFeatureNames[first]);
  };
  constexpr auto kFirstAction = static_cast<size_t>(Feature::kTransfer);
  add_first(0, kFirstAction);
  add_first(kFirstAction, features.size());
  return version.build.optimisation == 0 ? group : group + "+optimised";
}

std::string Reduction::LikelyGroup() const { return thinned_ ? GroupOf(*thinned_) : ""; }

bool Reduction::TurnOffStatements(const std::filesystem::path& switchable, const Build& build) {
  const Cli::Stopwatch spent;
  const Ids all = IdsIn(alone_);
  // Removing a statement that can no longer run needs no test.
  std::string last_failing;
  const auto fails = [&](const Node& candidate) {
    std::string source = ToSource(WithoutUnused(candidate, false));
    if (source == last_failing) return true;
    if (spent.Seconds() > kMostSecondsTurningOff) return false;
    Ids off = all;
    for (const size_t id : IdsIn(candidate)) off.erase(id);
    if (!IsAlike(Execute(switchable, failure_.setting, {}, off))) return false;
    last_failing = std::move(source);
    return true;
  };
  if (!fails(alone_)) return false;
  thinned_ = {WithoutUnused(RemoveStatements(alone_, fails), false), build};
  return true;
}

bool Reduction::FailsWhenCompiled(const Version& candidate) try {
  const Outcome outcome =
      Execute(toolchain_.Compile(ToSource(candidate.file), candidate.build, "candidate"),
              failure_.setting, {"collect,move"});
  if (!IsAlike(outcome)) return false;
  best_ = candidate;
  failure_ = *outcome.failure;
  return true;
} catch (const CompileError&) {
  return false;
}

Finding Reduction::Finish(double seconds) {
  const Cli::Stopwatch spent;
  // Each success becomes `best_`.
  const Fails fails = [&](const Node& candidate) {
    if (spent.Seconds() > seconds) return false;
    toolchain_.PrecompileHeader(best_.build);
    return FailsWhenCompiled({candidate, best_.build});
  };
  const bool confirmed =
      thinned_ && (FailsWhenCompiled({WithoutUnused(thinned_->file, true), thinned_->build}) ||
                   FailsWhenCompiled(*thinned_));
  if (confirmed || FailsWhenCompiled({alone_, best_.build})) {
    if (confirmed) Simplify(best_.file, fails);
    const Node before = best_.file;
    // Methods that are no longer called would only cost time to compile.
    RemoveStatements(before, [&](const Node& candidate) {
      const Node used = WithoutUnused(candidate, false);
      return ToSource(used) == ToSource(best_.file) || fails(used);
    });
    if (!confirmed || ToSource(before) != ToSource(best_.file)) Simplify(best_.file, fails);
  }
  return {best_.build, failure_, GroupOf(best_), ToSource(best_.file)};
}

}  // namespace Compiled
