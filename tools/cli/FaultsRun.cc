#include "tools/cli/FaultsRun.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "tools/cli/FaultsReport.h"
#include "tools/copy/Patch.h"
#include "tools/faults/Edits.h"
#include "tools/faults/Mutants.h"

namespace Cli {
namespace {

namespace fs = std::filesystem;
using Faults::Fault;
using Faults::Hunt;
using Faults::Hunter;
using Faults::Plan;
using Faults::Target;

constexpr std::chrono::milliseconds kControlLimit = std::chrono::seconds(3);

using Hunters = std::map<Target, Hunter>;

// Whatever fails on unchanged code would seem to catch every fault.
bool UnchangedCodeHolds(Copy::Folder& copy, const Copy::Tree& tree, const std::set<Target>& targets,
                        const Plan& plan, const Output& output, Hunters& unchanged) {
  output.Say("Building the unchanged code in a copy. The first time takes minutes.");
  std::vector<Faults::Search> searches;
  for (const char* const engine : Faults::kEngines) {
    searches.push_back({engine, plan.first_seed, std::min(plan.limit, kControlLimit)});
    if (!plan.comparison_limit) break;
  }
  uint64_t programs = 0;
  for (const Target target : targets) {
    ShowProgress("Checking the unchanged code");
    Hunter& hunter = unchanged.try_emplace(target, copy, tree, target).first->second;
    for (Hunt& hunt : hunter.Run(searches, plan.jobs)) {
      programs += hunt.programs;
      if (!hunt.Caught()) continue;
      hunter.KeepFailureOfUnchanged(hunt);
      const std::optional<Faults::Shrunk> shrunk = hunter.Shrink(hunt.input);
      const std::string trace = shrunk && !target.allocator ? shrunk->contents : "";
      output.Say(
          fmt::format("{}The unchanged code fails ({}), so nothing can be scored. The input is {}",
                      trace, hunt.oracle, hunt.input.native()));
      output.Give({{"verdict", "finding"}, {"unchanged", ToJson(hunt)}, {"trace", trace}});
      return false;
    }
  }
  output.Say(
      fmt::format("The unchanged code held on {} programs. Times are processor time.\n", programs));
  return true;
}

ExitCode Conclude(bool held, const Json& details, const Output& output) {
  Json result = {{"verdict", held ? "held" : "finding"}};
  result.update(details);
  output.Give(result);
  return held ? ExitCode::kHeld : ExitCode::kFinding;
}

std::vector<fs::path> Regressions(const fs::path& root) {
  std::vector<fs::path> traces;
  for (const fs::path& file : fs::directory_iterator(root / "fuzz/regressions")) {
    if (file.extension() == ".trace") traces.push_back(file);
  }
  std::ranges::sort(traces);
  return traces;
}

}  // namespace

ExitCode RunFaults(const fs::path& root, std::span<const Fault> faults, const Plan& plan,
                   const Output& output) {
  const Copy::Tree tree = Copy::ReadWorkingTree(root);
  std::set<Target> targets;
  std::vector<std::string> errors;
  for (const Fault& fault : faults) {
    targets.insert(fault.target);
    try {
      Copy::Patched(Faults::FilesFor(tree, fault.patch), fault.patch);
    } catch (const std::runtime_error& error) {
      errors.push_back(fmt::format("{}: {}\nTry --refresh.", fault.name, error.what()));
    }
  }
  if (!errors.empty()) return output.Refuse(errors);
  Copy::Folder copy("faults");
  Hunters unchanged;
  if (!UnchangedCodeHolds(copy, tree, targets, plan, output, unchanged)) return ExitCode::kFinding;

  output.Say(ScoreHeading(plan));
  std::vector<Faults::Score> scores;
  for (const Fault& fault : faults) {
    ShowProgress(
        fmt::format("{} of {}: {}", &fault - faults.data() + 1, faults.size(), fault.name));
    try {
      Hunter hunter(copy, Copy::Patched(tree, fault.patch), fault.target);
      scores.push_back(ScoreFault(hunter, unchanged.at(fault.target), fault, plan));
      output.Say(DescribeScore(scores.back()));
    } catch (const Copy::BuildError& error) {
      errors.push_back(fmt::format("{} does not compile:\n{}", fault.name, error.what()));
    }
  }
  output.Say(DescribeTotals(scores));
  if (!errors.empty()) return output.Refuse(errors);
  const bool held = std::ranges::all_of(scores, [](const Faults::Score& score) {
    return std::ranges::all_of(score.seeds, &Hunt::Caught) &&
           score.FailureOfUnchanged() == nullptr &&
           (score.trace == "fails" || score.trace == "saved");
  });
  return Conclude(held, ToJson(scores), output);
}

ExitCode RunMutants(const fs::path& root, size_t count, const Plan& plan, const Output& output) {
  const Copy::Tree tree = Copy::ReadWorkingTree(root);
  Copy::Folder copy("faults");
  // The checked build has all the code of the other, and more.
  const std::set<Target> targets = {{false, true}, {true, true}};
  Hunters unchanged;
  if (!UnchangedCodeHolds(copy, tree, targets, plan, output, unchanged)) return ExitCode::kFinding;

  const std::vector<Faults::Mutant> mutants = Faults::ShuffledMutants(tree, plan.first_seed);
  const Faults::Search search = {Faults::kLibFuzzer, plan.first_seed, plan.limit};
  Json results = Json::array();
  size_t caught = 0;
  size_t fuzzed = 0;
  bool unchanged_held = true;
  std::string last_refusal;
  for (size_t i = 0; i < mutants.size() && results.size() < count; ++i) {
    const Faults::Mutant& mutant = mutants[i];
    const std::string where = fmt::format("{}:{}", mutant.path, mutant.line);
    ShowProgress(fmt::format("{} of {}: {}", results.size() + 1, count, where));
    const Target target = {mutant.path.starts_with("src/allocator/"), true};
    std::optional<Hunter> hunter;
    try {
      hunter.emplace(copy, Mutated(tree, mutant), target);
    } catch (const Copy::BuildError& error) {
      last_refusal = fmt::format("\nThe last that did not is at {}:\n{}", where, error.what());
      continue;
    }
    Hunt hunt = hunter->Run({&search, 1}, 1).front();
    hunter->Confirm(hunt, unchanged.at(target));
    unchanged_held &= !hunt.fails_unchanged_code;
    fuzzed += hunt.Caught() ? 1 : 0;
    if (!hunt.Caught() && !target.allocator) {
      if (const auto trace = hunter->Replay(Regressions(root))) hunt.oracle = trace->filename();
    }
    caught += hunt.Caught() ? 1 : 0;
    output.Say(fmt::format("{}: {} after {:.2f} s\n  -{}\n  +{}", where,
                           hunt.Caught() ? "caught by " + hunt.oracle : "SURVIVED", hunt.seconds,
                           mutant.original, mutant.changed));
    if (hunt.fails_unchanged_code) output.Say("  " + DescribeFailureOfUnchanged(hunt));
    if (hunt.held_on_replay) output.Say("  The fuzzer failed once, but its input then held.");
    results.push_back(
        {{"where", where}, {"original", mutant.original}, {"changed", mutant.changed}});
    results.back().update(ToJson(hunt));
  }
  output.Say(fmt::format(
      "\nCaught {} of {} mutants: {} by fuzzing, {} by a regression. They were "
      "drawn from {} with --seed {}.",
      caught, results.size(), fuzzed, caught - fuzzed, mutants.size(), plan.first_seed));
  if (caught != results.size()) output.Say("A survivor is a gap only if it changes behaviour.");
  if (results.size() < count) {
    return output.Refuse({fmt::format(
        "{} mutants were asked for, but only {} of the library's {} one-line changes compile.{}",
        count, results.size(), mutants.size(), last_refusal)});
  }
  return Conclude(caught == results.size() && unchanged_held,
                  {{"seed", plan.first_seed},
                   {"caught", caught},
                   {"caught_by_fuzzing", fuzzed},
                   {"mutants", results}},
                  output);
}

}  // namespace Cli
