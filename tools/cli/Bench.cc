// ./testbed bench

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "bench/Workload.h"
#include "bench/driver/Report.h"
#include "bench/driver/Rounds.h"
#include "models/runner/Files.h"
#include "tools/cli/Command.h"

namespace Cli {
namespace {

using Names = std::vector<std::string>;

struct Arguments {
  Bench::Plan plan;
  std::string scale = "full";
  std::string compiler = "clang";
  std::optional<size_t> size;
  std::optional<size_t> count;
  std::string plot;
  bool operations = false;
  Names prefixes;
};

Json ToJson(const Bench::Comparison& comparison) {
  Json json = {{"workloads", Json::object()}, {"targets", Json::array()}};
  for (const Bench::Contest& contest : comparison.contests) {
    for (const Bench::Series& series : contest.series) {
      Json& entry = json["workloads"][contest.workload][series.heap];
      for (const auto& [metric, samples] : series.samples) {
        const Bench::Spread spread = series.Summarise(metric).value();
        entry[metric] = {{"median", spread.median},
                         {"least", spread.least},
                         {"most", spread.most},
                         {"samples", samples}};
      }
      if (series.movable_share) entry["movable_share"] = *series.movable_share;
    }
  }
  for (const Bench::Verdict& verdict : comparison.Judge()) {
    json["targets"].push_back({{"workload", verdict.workload},
                               {"metric", verdict.metric.key},
                               {"against", verdict.lead.peer},
                               {"ratio", verdict.lead.ratio},
                               {"wanted", verdict.wanted},
                               {"met", verdict.Judged() ? Json(verdict.Met()) : Json()}});
    if (!verdict.left_out.empty()) json["targets"].back()["left_out"] = verdict.left_out;
  }
  return json;
}

Json ToJson(const Bench::BuildCost& cost) {
  Json json = {{"ns", cost.nanoseconds}, {"instructions", cost.instructions}};
  if (cost.twin_nanoseconds[0] != 0) json["twin_ns"] = cost.twin_nanoseconds;
  return json;
}

Json ToJson(const Bench::Costs& costs) {
  Json json = {{"timed_sizes", costs.timed_sizes},
               {"counted_sizes", costs.counted_sizes},
               {"header_s", costs.header_seconds}};
  for (const Bench::OperationCost& cost : costs.operations) {
    json["operations"][cost.name] = {{"unchecked", ToJson(cost.unchecked)},
                                     {"checked", ToJson(cost.checked)},
                                     {"checked_ratio", cost.CheckedRatio()},
                                     {"growth", cost.Growth()}};
  }
  return json;
}

template <class Results>
ExitCode Report(const Arguments& arguments, const Results& results, bool has_figures,
                const Output& output) {
  const bool held = results.failures.empty();
  Json json = {{"verdict", held ? "held" : "finding"},
               {"failures", results.failures},
               {"compiler", arguments.compiler},
               {"scale", arguments.scale}};
  if (arguments.size) json["size"] = *arguments.size;
  if (arguments.count) json["count"] = *arguments.count;
  if (has_figures) {
    json.update(ToJson(results));
    output.Say(Bench::ToTable(results));
  }
  for (const std::string& failure : results.failures) output.Say("FAILED: " + failure);
  output.Give(json);
  return held ? ExitCode::kHeld : ExitCode::kFinding;
}

ExitCode TimeOperations(const Arguments& arguments, Bench::Session& session, const Output& output) {
  const size_t large = arguments.size.value_or(arguments.scale == "full" ? 1'000'000 : 100'000);
  if (large < 10'000 || large > 10'000'000) {
    throw std::runtime_error("--size: operations take 10000 to 10000000");
  }
  session.workspace.Install("bench");
  session.Build({"operations_unchecked", "operations_checked"});
  const Bench::Costs costs = Bench::MeasureCosts(session, large, arguments.prefixes);
  return Report(arguments, costs, !costs.operations.empty(), output);
}

// Those of `all` that were asked for, each once. Asking for none is asking for all.
Names Chosen(Names all, const Names& asked) {
  std::erase_if(all, [&](const std::string& name) {
    return !asked.empty() && std::ranges::count(asked, name) == 0;
  });
  return all;
}

Names AllHeaps() {
  Names heaps = {std::string(Bench::kOurs)};
  heaps.insert(heaps.end(), Bench::kPeers.begin(), Bench::kPeers.end());
  heaps.emplace_back(Bench::kOursChecked);
  return heaps;
}

ExitCode Compare(const Arguments& arguments, Bench::Session& session, const Output& output) {
  Bench::Plan plan = {Chosen(Bench::WorkloadNames(), arguments.plan.workloads),
                      Chosen(AllHeaps(), arguments.plan.heaps),
                      {"--scale", arguments.scale},
                      arguments.plan.rounds};
  if (arguments.size) plan.options.push_back("--size=" + std::to_string(*arguments.size));
  if (arguments.count) plan.options.push_back("--count=" + std::to_string(*arguments.count));
  if ((arguments.size || arguments.count) && plan.workloads.size() != 1) {
    throw std::runtime_error("--size and --count need exactly one --workload");
  }
  const bool plots = !arguments.plot.empty();
  if (plots && (std::filesystem::is_directory(arguments.plot) ||
                !is_directory(std::filesystem::absolute(arguments.plot).parent_path()))) {
    throw std::runtime_error("--plot: " + arguments.plot + " is not a file in an existing folder");
  }
  if (plots || !Chosen({"boehm", "oilpan", "mimalloc"}, plan.heaps).empty()) {
    session.workspace.Install("bench");
  }
  session.Build(plan.heaps);
  const Bench::Comparison comparison = Bench::RunRounds(session, plan);
  const bool has_figures = !comparison.contests.empty();
  // First, so that a plot that cannot be written does not lose the figures.
  const ExitCode code = Report(arguments, comparison, has_figures, output);
  if (!plots || !has_figures) return code;
  try {
    const std::filesystem::path script = session.scratch.NewFolder() / "plot";
    Models::WriteFile(script, Bench::ToGnuplot(comparison));
    Models::WriteFile(arguments.plot, session.RunTool({"gnuplot", "--default-settings", script}));
  } catch (const std::exception& error) {
    return Output().Refuse({error.what()});  // As text: the one JSON object is out.
  }
  return code;
}

}  // namespace

Action DefineBench(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  Bench::Plan& plan = arguments->plan;
  command.description("Measure the collector beside its peers, or each of its operations");
  command.footer(Bench::DescribeLoads() +
                 "\nExit status: 1 for a crash or a wrong result, but 0 for a missed target.");
  const auto for_workloads = {
      command.add_option("--workload", plan.workloads, "Only these")
          ->delimiter(',')
          ->check(CLI::IsMember(Bench::WorkloadNames())),
      command
          .add_option(
              "--heap", plan.heaps,
              "Only these; mimalloc is shared_ptr with it, and checked is our checked build")
          ->delimiter(',')
          ->check(CLI::IsMember(AllHeaps())),
      command.add_option("--rounds", plan.rounds, "Runs of each workload on each heap")
          ->check(CLI::Range(1, 99))
          ->capture_default_str(),
      command.add_option("--count", arguments->count, "In place of the scale's; see below")
          ->check(CLI::Range(size_t{1}, Bench::kMostCount)),
      command.add_option("--plot", arguments->plot, "Also draw the results")->type_name("OUT.svg"),
  };
  command.add_option("--size", arguments->size, "In place of the scale's; see below")
      ->check(CLI::Range(size_t{1}, Bench::kMostObjects));
  command.add_option("--scale", arguments->scale, "At small, a run takes under a second")
      ->check(CLI::IsMember({"full", "small"}))
      ->capture_default_str();
  command.add_option("--compiler", arguments->compiler, "For every heap")
      ->transform(CLI::Transformer({{"g++", "gcc"}, {"clang++", "clang"}}).description(""))
      ->check(CLI::IsMember({"clang", "gcc"}))
      ->capture_default_str();
  CLI::Option* const operations = command.add_flag(
      "--operations", arguments->operations, "Time each public operation, on up to --size items");
  command.add_option("--only", arguments->prefixes, "The operations whose names start so")
      ->delimiter(',')
      ->needs(operations);
  for (CLI::Option* const option : for_workloads) option->excludes(operations);
  return [arguments](const Output& output) {
    Bench::Session session = {arguments->compiler, ShowProgress};
    return (arguments->operations ? TimeOperations : Compare)(*arguments, session, output);
  };
}

}  // namespace Cli
