#include "tools/compiled/Reduction.h"

#include <utility>
#include <vector>

#include "models/compiled/Reduce.h"

namespace Compiled {
namespace {

constexpr double kMostSecondsTurningOff = 20;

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
      build_(build),
      file_(std::move(file)),
      failure_(std::move(failure)),
      alone_(WithOnlyPrograms(file_, {failure_.setting.program})) {}

bool Reduction::IsAlike(const Outcome& outcome) const {
  if (!outcome.failure) return false;
  const Failure& other = *outcome.failure;
  // A candidate that fails with no collection at all was probably broken by the reduction.
  if (other.setting.stress == kReference || failure_.setting.stress == kReference) {
    return other.setting.stress == failure_.setting.stress && other.oracle == failure_.oracle;
  }
  return other.oracle == failure_.oracle || (IsDamage(other.oracle) && IsDamage(failure_.oracle));
}

std::string Reduction::GroupOf(const Node& file) const {
  std::string group = IsDamage(failure_.oracle) ? "damage" : failure_.oracle;
  if (failure_.setting.stress == kReference) group = kReference;
  const Features features = FeaturesOf(file);
  for (size_t i = 0; i < features.size(); ++i) {
    if (features[i]) group += '+' + std::string(kFeatureNames[i]);
  }
  return group;
}

std::string Reduction::TurnOffStatements(const std::filesystem::path& switchable) {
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
  // The switches change what the optimiser does, and may so hide the failure.
  if (!fails(alone_)) return "";
  thinned_ = WithoutUnused(RemoveStatements(alone_, fails), false);
  return GroupOf(*thinned_);
}

bool Reduction::FailsWhenCompiled(const Node& candidate) try {
  const std::filesystem::path executable = toolchain_.Compile(ToSource(candidate), build_, "candidate");
  const Outcome outcome = Execute(executable, failure_.setting, {"collect,move"});
  if (!IsAlike(outcome)) return false;
  file_ = candidate;
  failure_ = *outcome.failure;
  return true;
} catch (const CompileError&) {
  return false;
}

Finding Reduction::Finish(double seconds) {
  const Cli::Stopwatch spent;
  const Fails fails = [&](const Node& candidate) {
    if (spent.Seconds() > seconds) return false;
    toolchain_.PrecompileHeader(build_);
    return FailsWhenCompiled(candidate);
  };
  const bool confirmed = thinned_ && (FailsWhenCompiled(WithoutUnused(*thinned_, true)) ||
                                      FailsWhenCompiled(*thinned_));
  if (confirmed || FailsWhenCompiled(alone_)) {
    // Each success becomes `file_`.
    if (!confirmed) RemoveStatements(file_, fails);
    Simplify(file_, fails);
    if (confirmed) Simplify(RemoveStatements(file_, fails), fails);
  }
  return {build_, failure_, GroupOf(file_), ToSource(file_)};
}

}  // namespace Compiled
