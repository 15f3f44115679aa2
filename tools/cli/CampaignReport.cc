#include "tools/cli/CampaignReport.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "models/runner/Files.h"
#include "tools/campaign/Corpus.h"
#include "tools/campaign/Ledger.h"
#include "tools/campaign/Processes.h"
#include "tools/campaign/Targets.h"

namespace Cli {
namespace {

using Campaign::Finding;
using Campaign::Folder;
using Campaign::State;
using Campaign::Variant;

constexpr size_t kShownTraceBytes = 2000;

std::string Clock(double seconds) {
  const auto whole = static_cast<int64_t>(std::max(0.0, seconds));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::vector<std::string> StatesNotReached(const State& state) {
  std::vector<std::string> missed;
  for (const auto& [name, reached] : state.progress.states) {
    if (!reached) missed.push_back(name);
  }
  return missed;
}

std::string StatusOf(const Finding& finding) {
  if (finding.dismissed) return "dismissed";
  return Campaign::IsOpen(finding) ? "open" : "fixed";
}

std::string DescribeMemory(const State& state) {
  constexpr size_t kQuarters = 4;
  if (state.memory.size() < 2 * kQuarters) return "";
  std::string workers;
  std::string supervisor;
  for (size_t quarter = 0; quarter < kQuarters; ++quarter) {
    Campaign::MemorySample peak;
    const size_t count = state.memory.size();
    for (size_t i = count * quarter / kQuarters; i < count * (quarter + 1) / kQuarters; ++i) {
      peak = Campaign::Join(peak, state.memory[i]);
    }
    workers += fmt::format(" {}", peak.workers_kilobytes >> 10);
    supervisor += fmt::format(" {}", peak.supervisor_kilobytes >> 10);
  }
  return fmt::format("Peak resident MiB in each quarter of the time: workers{}; supervisor{}.\n",
                     workers, supervisor);
}

std::string DescribeStates(const State& state) {
  const size_t total = state.progress.states.size();
  if (total == 0) return "Collector states: unknown until a fuzzer ends a turn without failing.\n";
  const std::vector<std::string> missed = StatesNotReached(state);
  std::string text = fmt::format("Collector states: {} of {} reached.{}\n", total - missed.size(),
                                 total, missed.empty() ? "" : " Never reached:");
  for (const std::string& name : missed) text += fmt::format("  {}\n", name);
  return text;
}

class Report {
 public:
  explicit Report(const Folder& folder)
      : folder_(folder),
        ledger_(folder),
        state_(folder.LoadState()),
        status_(state_.finished                            ? "finished"
                : Campaign::Lock::IsHeld(folder.RunLock()) ? "running"
                                                           : "stopped") {}

  ExitCode Print(const Output& output) {
    AddProgress();
    const Campaign::Index index = ledger_.Read();
    json_["findings"] = Json::array();
    for (const Finding& finding : index.findings) AddFinding(finding);
    const auto open = std::ranges::count_if(index.findings, Campaign::IsOpen);
    text_ +=
        fmt::format("\nFindings: {} open, {} closed.", open, std::ssize(index.findings) - open);
    const size_t waiting = Campaign::CountWaitingFailures(folder_);
    if (waiting != 0) text_ += fmt::format(" Failures that are yet to be minimised: {}.", waiting);
    const bool held = open == 0 && waiting == 0;
    json_["waiting_failures"] = waiting;
    json_["verdict"] = held ? "held" : "finding";
    output.Say(text_);
    output.Give(json_);
    return held ? ExitCode::kHeld : ExitCode::kFinding;
  }

 private:
  void AddProgress() {
    const double left = std::max(0.0, state_.time - state_.run_seconds);
    json_ = {
        {"verdict", ""},       {"folder", folder_.Root().native()}, {"version", state_.version},
        {"status", status_},   {"commit", state_.snapshot.commit},  {"seconds", state_.seconds},
        {"seconds_left", left}};
    text_ = fmt::format("Campaign {}: {}, after {}{}, at commit {}.\n\n", folder_.Root().native(),
                        status_, Clock(state_.seconds),
                        state_.finished ? "" : fmt::format(" with {} left", Clock(left)),
                        state_.snapshot.commit);
    constexpr std::string_view kRow = "  {:<20}{:>10}{:>13}{:>8}{:>10}\n";
    text_ += fmt::format(kRow, "", "core time", "programs", "edges", "features");
    json_["targets"] = Json::object();
    for (const auto& [name, lane] : state_.progress.lanes) {
      text_ +=
          fmt::format(kRow, name, Clock(lane.seconds), lane.programs, lane.edges, lane.features);
      json_["targets"][name] = {{"seconds", lane.seconds},
                                {"programs", lane.programs},
                                {"edges", lane.edges},
                                {"features", lane.features}};
    }
    text_ += '\n';
    for (const Campaign::Target& target : Campaign::kTargets) {
      const Campaign::Corpus corpus(folder_, target);
      const size_t inputs = corpus.Files().size();
      const size_t aside = corpus.FilesSetAside().size();
      const uint64_t bytes = corpus.Bytes();
      text_ += fmt::format("Corpus of the {}: {} inputs in {:.1f} MiB{}.\n", target.name, inputs,
                           static_cast<double>(bytes) / (1 << 20),
                           aside == 0 ? "" : fmt::format(", and {} set aside for failing", aside));
      json_["corpus"][target.name] = {{"inputs", inputs}, {"bytes", bytes}, {"set_aside", aside}};
    }
    text_ += DescribeMemory(state_) + DescribeStates(state_);
    json_["states"] = state_.progress.states.size();
    json_["states_not_reached"] = StatesNotReached(state_);
    json_["memory"] = Json::array();
    for (const Campaign::MemorySample& sample : state_.memory) {
      json_["memory"].push_back({{"seconds", sample.seconds},
                                 {"supervisor_kilobytes", sample.supervisor_kilobytes},
                                 {"workers_kilobytes", sample.workers_kilobytes}});
    }
  }

  // The command is made afresh, since the folder may have moved.
  [[nodiscard]] Json Describe(const Finding& finding, const Variant& variant) const {
    return {{"failure", variant.kind},
            {"difference", variant.difference},
            {"build", variant.build},
            {"commit", variant.snapshot.commit},
            {"size", variant.size},
            {"reproduces", variant.reproduces},
            {"fixed_in", variant.fixed_in},
            {"file", variant.file.empty() ? "" : ledger_.PathOf(variant.file).native()},
            {"log", ledger_.PathOf(variant.log).native()},
            {"replay", ledger_.ReplayCommand(finding.target, variant, state_.limits)}};
  }

  void AddFinding(const Finding& finding) {
    const Variant& lead = Campaign::LeadOf(finding);
    Json json = {{"id", finding.id},
                 {"status", StatusOf(finding)},
                 {"target", finding.target},
                 {"hits", finding.hits},
                 {"regression", finding.regression}};
    json.update(Describe(finding, lead));
    for (const Variant& variant : finding.variants) {
      json["variants"].push_back(Describe(finding, variant));
    }
    json_["findings"].push_back(json);

    text_ += fmt::format("\n{}: {}{}\n", Headline(finding), StatusOf(finding),
                         lead.fixed_in.empty() ? "" : " at commit " + lead.fixed_in);
    if (!finding.regression.empty()) text_ += fmt::format("  Regression: {}\n", finding.regression);
    if (!Campaign::IsOpen(finding)) return;
    text_ += fmt::format("  {}\n  Found at commit {}; hits: {}; variants: {}.{}\n", lead.difference,
                         lead.snapshot.commit, finding.hits, finding.variants.size(),
                         lead.reproduces ? "" : " It did not happen again when run alone.");
    if (Campaign::IsTrace(lead) && std::filesystem::exists(ledger_.PathOf(lead.file))) {
      std::istringstream lines(Models::ReadFile(ledger_.PathOf(lead.file), kShownTraceBytes));
      for (std::string line; std::getline(lines, line);) text_ += fmt::format("    {}\n", line);
    }
    text_ += fmt::format("  Log: {}\n", ledger_.PathOf(lead.log).native());
    if (!lead.file.empty()) text_ += fmt::format("  Replay: {}\n", json.value("replay", ""));
  }

  const Folder& folder_;
  const Campaign::Ledger ledger_;
  const State state_;
  const std::string status_;
  std::string text_;
  Json json_;
};

}  // namespace

std::string ProgressLine(const Folder& folder, const State& state, const Campaign::Index& index) {
  size_t inputs = 0;
  uint64_t edges = 0;
  for (const Campaign::Target& target : Campaign::kTargets) {
    inputs += Campaign::Corpus(folder, target).Files().size();
  }
  for (const auto& [name, lane] : state.progress.lanes) edges += lane.edges;
  const size_t states = state.progress.states.size();
  return fmt::format("{} left, findings {}, {:.0f} programs/s, corpus {}, edges {}, states {}/{}",
                     Clock(state.time - state.run_seconds),
                     std::ranges::count_if(index.findings, Campaign::IsOpen),
                     state.progress.programs_a_second, inputs, edges,
                     states - StatesNotReached(state).size(), states);
}

std::string Headline(const Finding& finding) {
  const Variant& lead = Campaign::LeadOf(finding);
  return fmt::format("Finding {}: {}, in the {} build of the {}", finding.id, lead.kind, lead.build,
                     finding.target == Campaign::kCompiledTarget ? "library, by a compiled program"
                                                                 : finding.target);
}

ExitCode ReportCampaign(const Folder& folder, const Output& output) {
  return Report(folder).Print(output);
}

}  // namespace Cli
