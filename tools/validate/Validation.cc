#include "tools/validate/Validation.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <stdexcept>
#include <system_error>

#include "models/runner/Files.h"
#include "tools/cli/ReplayJob.h"
#include "tools/cli/Stopwatch.h"
#include "tools/copy/Patch.h"
#include "tools/validate/Lines.h"
#include "tools/validate/Measure.h"
#include "tools/validate/UnitTests.h"

namespace Validate {
namespace {

namespace fs = std::filesystem;

using Models::QuoteForShell;

// The manual allocators share no code with the collector.
bool MayAffectAllocators(const Change& change) {
  return std::ranges::any_of(change.paths, [](const std::string& path) {
    return path.find("allocator/") != std::string::npos || path == "src/memory/Build.h";
  });
}

// Each build costs more than most searches, so a stage comes as soon as its build exists.
std::vector<SearchStage> SearchStages(const Change& change) {
  const std::vector<std::string> both(Cli::kBuilds.begin(), Cli::kBuilds.end());
  std::vector<SearchStage> stages = {
      {"properties, checked", "properties", {"checked"}, 0.15},
      {"properties, unchecked", "properties", {"unchecked"}, 0.15},
      {"regressions", "regressions", both},
      {"fuzzing", "fuzzer", both, 0.7},
      {Cli::kCompiledStage.title, Compiled::kRunner, {Cli::kCompiledStage.builds.front()}, 1.5},
      {"exhaustive search", Cli::kExploreStage.program, {"unchecked"}},
  };
  if (MayAffectAllocators(change)) {
    stages.insert(stages.begin(), {{"allocator properties", "allocator_properties", both},
                                   {"allocator canaries", "allocator_canaries", {"checked"}},
                                   {"allocator fuzzing", "allocator_fuzzer", both, 0.3}});
  }
  return stages;
}

std::string NameOfStage(const std::string& title) {
  return title.substr(0, title.find_first_of(", "));
}

bool IsLeftOut(const std::string& title, const Options& options) {
  return !options.only.empty() && std::ranges::count(options.only, NameOfStage(title)) == 0;
}

bool OnlyMeasures(const std::string& stage) { return stage == "changed" || stage == "benchmarks"; }

std::string Stamp(const std::string& text) {
  return fmt::format("{:08x}", static_cast<uint32_t>(std::hash<std::string>()(text)));
}

std::string OptionsToRepeat(const std::string& stage, const Options& options) {
  if (stage == "benchmarks") return " --only benchmarks --scale " + options.scale;
  return fmt::format(" --only {} --seed {} --time {}ms --jobs {}", stage, options.search.seed,
                     options.search.time.count(), options.search.jobs);
}

// The command names a saved copy of the change, so that it outlasts further edits.
void Save(const Change& change, const Options& options, Fault& fault) {
  const fs::path& folder = options.findings;
  fs::create_directories(folder);
  const std::string diff = Copy::Diff(change.before, change.after, 3);
  const fs::path patch = folder / fmt::format("change-{}.patch", Stamp(diff));
  Models::WriteFile(patch, diff);
  fault.command = "./testbed validate " + QuoteForShell(patch.native());
  if (!change.base.empty()) fault.command += " --base " + change.base;
  if (fault.finding) {
    fault.file = Models::SaveFinding(*fault.finding, folder);
    fault.command += " --trace " + QuoteForShell(fault.file);
  } else {
    fault.file = folder / fmt::format("failure-{}.log", Stamp(fault.summary + fault.log));
    fault.command += OptionsToRepeat(NameOfStage(fault.stage), options);
  }
  if (fault.input) {
    fault.file = folder / fmt::format("allocator-{}.input", Stamp(fault.input->bytes));
    Models::WriteFile(fault.file, fault.input->bytes);
  }
  if (fault.compiled) fault.file = SaveFinding(*fault.compiled, folder);
  Models::WriteFile(fs::path(fault.file).replace_extension(".log"), fault.log);
}

void SaveAll(const Change& change, const Options& options, Report& report) try {
  if (report.fault) Save(change, options, *report.fault);
  for (Fault& fault : report.doubts) Save(change, options, fault);
} catch (const std::system_error& error) {
  report.warnings.push_back(fmt::format("The finding was not saved: {}", error.what()));
}

}  // namespace

Report Run(const Change& change, const Options& options, const Progress& progress,
           const std::function<void(const StageResult&)>& on_stage) {
  Report report;
  report.warnings = change.Warnings();
  Workshop workshop(change, progress);
  Search search(workshop, options.search, report);

  // The first fault ends the run.
  const auto stage = [&](const std::string& title, const std::function<StageResult()>& run) {
    if (report.fault || IsLeftOut(title, options)) return;
    const Cli::Stopwatch spent;
    StageResult result = run();
    result.seconds = spent.Seconds();
    on_stage(result);
    report.stages.push_back(result);
    if (!OnlyMeasures(title)) report.safety_examined = true;
  };
  const auto measure_lines = [&] {
    report.lines =
        MeasureLines(workshop, search.GetWaivers(), search.Corpora(), options.search.jobs);
    StageResult result{"changed lines", "held"};
    result.covered.counts["lines"] = report.lines ? report.lines->ran : 0;
    return result;
  };
  try {
    if (options.trace) {
      for (const std::string& build : Cli::BuildsFor("the trace", *options.trace, "")) {
        stage("", [&] { return search.Replay(*options.trace, build); });
      }
    } else {
      std::vector<SearchStage> parts = SearchStages(change);
      std::erase_if(parts, [&](const SearchStage& part) { return IsLeftOut(part.title, options); });
      // Most faults show in the first stage, which so waits for no other's build. Nor does any
      // stage if a header has changed, since each build may then take minutes.
      const bool builds_are_short = change.LibraryFiles(".cc").size() == change.paths.size();
      for (size_t i = 0; i < parts.size(); ++i) {
        stage(parts[i].title, [&] {
          if (i == 1 && builds_are_short) search.BuildAhead(std::span(parts).subspan(i));
          return search.Run(parts[i]);
        });
      }
      stage("unit", [&] { return RunUnitTests(workshop, search.GetWaivers(), report); });
      stage("changed", measure_lines);
      if (options.rounds != 0) {
        stage("benchmarks",
              [&] { return MeasureCosts(workshop, options.rounds, options.scale, report); });
      }
    }
  } catch (...) {
    SaveAll(change, options, report);
    if (report.fault) fmt::print(stderr, "\nA finding, not yet judged: {}\n", report.fault->file);
    throw;
  }
  if (report.stages.empty())
    throw std::runtime_error("no stage that was asked for applies to this change");
  if (!options.only.empty() && !report.fault) {
    report.warnings.push_back(
        fmt::format("Only some stages ran: {}.", fmt::join(options.only, ", ")));
  }
  if (const std::string expected = change.ExpectedVerdict();
      report.safety_examined && !expected.empty() && expected != report.Verdict()) {
    report.warnings.push_back(fmt::format("The patch expects another verdict: {}.", expected));
  }
  if (!workshop.FilesWithWarnings().empty()) {
    report.warnings.push_back(
        fmt::format("The compiler warns, which the project's own build takes as an error: {}",
                    fmt::join(workshop.FilesWithWarnings(), ", ")));
  }
  SaveAll(change, options, report);
  return report;
}

}  // namespace Validate
