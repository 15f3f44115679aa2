#include "tools/cli/ValidateReport.h"

#include <fmt/format.h>

#include <algorithm>

namespace Cli {
namespace {

using Validate::Comparison;
using Validate::Fault;
using Validate::Report;

constexpr size_t kShownLogBytes = 4000;

// Such as "3-5, 9".
std::string Ranges(const std::set<size_t>& lines) {
  std::string text;
  for (const size_t line : lines) {
    if (!lines.contains(line - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ", ", line);
    } else if (!lines.contains(line + 1)) {
      text += fmt::format("-{}", line);
    }
  }
  return text;
}

std::string DescribeLines(const Validate::LineCoverage& lines) {
  if (lines.never_ran.empty()) {
    return lines.ran == 0 ? "\nNo changed line of src/ holds code of the checked build.\n"
                          : "\nEvery changed line of code in src/ ran.\n";
  }
  std::string text = "\nChanged lines that never ran in the checked build:\n";
  for (const auto& [path, numbers] : lines.never_ran) {
    text += fmt::format("  {}: {}\n", path, Ranges(numbers));
  }
  return text;
}

std::string DescribeComparisons(const std::vector<Comparison>& comparisons) {
  std::string text = fmt::format("\n{:<35}{:>12}{:>12}{:>9}{:>8}\n",
                                 fmt::format("Medians of {} runs", comparisons[0].before.size()),
                                 "unchanged", "changed", "change", "noise");
  for (const Comparison& row : comparisons) {
    text += fmt::format("  {:<15}{:<18}{:>9.2f} {}{:>9.2f} {}{:>+8.0f}%{:>8}  {}\n", row.workload,
                        row.metric, row.Before(), row.unit, row.After(), row.unit,
                        100 * row.Change(), fmt::format("±{:.0f}%", 100 * row.Noise()),
                        !row.IsClear()     ? "within noise"
                        : row.Change() > 0 ? "WORSE"
                                           : "better");
  }
  return text;
}

std::string DescribeFault(const Fault& fault) {
  std::string text = "\n";
  if (fault.finding) {
    text += Models::DescribeFinding(*fault.finding);
  } else {
    text += fault.log.substr(fault.log.size() - std::min(fault.log.size(), kShownLogBytes)) + '\n';
  }
  if (!fault.file.empty()) text += fmt::format("Saved in {}\n", fault.file);
  if (fault.command.empty()) return text;
  if (fault.input && !fault.file.empty()) {
    text += fmt::format("To replay it, with the change applied:\n  {} {}\n", fault.input->replayer,
                        Models::QuoteForShell(fault.file));
  }
  if (fault.compiled) {
    text += fmt::format("To replay it, with the change applied:\n  {}\n",
                        Models::ReplayCommand(fault.file));
  }
  return text + fmt::format("To reproduce it, in the project's root:\n  {}\n", fault.command);
}

std::string DescribeNoFault(const Report& report) {
  const Models::Tally total = report.Covered();
  std::string text = fmt::format("Verdict: {}.", report.Verdict());
  if (!report.safety_examined) text += " No search or test was judged.";
  if (total.Count("programs") != 0) {
    text += fmt::format(
        " The changed collector agreed with the model on {} programs\nof {} operations, which "
        "reached {} of its {} states.",
        total.Count("programs"), total.Count("operations"),
        std::ranges::count_if(total.states, [](const auto& state) { return state.second; }),
        total.states.size());
  }
  const auto worse = std::ranges::count_if(
      report.comparisons, [](const Comparison& row) { return row.IsClear() && row.Change() > 0; });
  if (worse == 0 && report.costs.empty()) return text;
  return text +
         fmt::format("\nIt has a cost. Figures that are worse: {}. Checks of cost failed: {}.",
                     worse, report.costs.size());
}

Json FaultToJson(const Fault& fault) {
  Json json = {{"stage", fault.stage}, {"summary", fault.summary}, {"log", fault.log}};
  if (fault.finding) json.update(ToJson(*fault.finding));
  json.update({{"file", fault.file}, {"replay", fault.command}});
  return json;
}

}  // namespace

std::string Describe(const Validate::StageResult& stage) {
  std::vector<std::string> counts;
  for (const char* const name :
       {"tests", "test programs", "programs", "compiled programs", "lines", "runs"}) {
    const uint64_t count = stage.covered.Count(name);
    if (count != 0) counts.push_back(fmt::format("{} {}", count, name));
  }
  return fmt::format("  {:<23}{:>4.0f} s  {}{}{}", stage.title, stage.seconds, stage.outcome,
                     counts.empty() ? "" : ": ", fmt::join(counts, ", "));
}

std::string Describe(const Report& report) {
  std::string text;
  if (report.lines) text += DescribeLines(*report.lines);
  if (!report.comparisons.empty()) text += DescribeComparisons(report.comparisons);
  if (!report.costs.empty()) text += "\nChecks of cost, not of safety, that the change fails:\n";
  for (const auto& [name, detail] : report.costs) text += fmt::format("  {}: {}\n", name, detail);
  if (report.fault) {
    text += DescribeFault(*report.fault);
  } else if (!report.doubts.empty()) {
    text += DescribeFault(report.doubts.front());
  }
  if (!report.warnings.empty()) text += '\n';
  for (const std::string& warning : report.warnings) text += fmt::format("Warning: {}\n", warning);
  text += '\n';
  if (report.fault) {
    return text + fmt::format("Verdict: unsafe. Found by {}: {}", report.fault->stage,
                              report.fault->summary);
  }
  if (report.doubts.empty()) return text + DescribeNoFault(report);
  text += "Verdict: cannot tell.";
  for (const Fault& doubt : report.doubts)
    text += fmt::format("\n  {}: {}", doubt.stage, doubt.summary);
  return text;
}

Json ToJson(const Report& report) {
  Json json = {{"verdict", report.Verdict()}, {"warnings", report.warnings}};
  for (const char* const list : {"stages", "doubts", "costs", "measurements"}) {
    json[list] = Json::array();
  }
  for (const Validate::StageResult& stage : report.stages) {
    json["stages"].push_back({{"stage", stage.title},
                              {"outcome", stage.outcome},
                              {"seconds", stage.seconds},
                              {"counts", stage.covered.counts}});
  }
  if (report.fault) json["finding"] = FaultToJson(*report.fault);
  for (const Fault& fault : report.doubts) json["doubts"].push_back(FaultToJson(fault));
  for (const auto& [name, detail] : report.costs) {
    json["costs"].push_back({{"check", name}, {"detail", detail}});
  }
  for (const Comparison& row : report.comparisons) {
    json["measurements"].push_back({{"workload", row.workload},
                                    {"metric", row.metric},
                                    {"unit", row.unit},
                                    {"unchanged", row.before},
                                    {"changed", row.after},
                                    {"change", row.Change()},
                                    {"noise", row.Noise()},
                                    {"beyond_noise", row.IsClear()}});
  }
  if (report.lines) {
    json["changed_lines"] = {{"ran", report.lines->ran}, {"never_ran", report.lines->never_ran}};
  }
  return json;
}

ExitCode ExitCodeOf(const Report& report) {
  if (report.fault) return ExitCode::kFinding;
  return report.doubts.empty() ? ExitCode::kHeld : ExitCode::kBadInput;
}

}  // namespace Cli
