#include "tools/validate/Lines.h"

#include <cstdlib>
#include <stdexcept>

#include "models/harness/Costs.h"
#include "tools/copy/Git.h"

namespace Validate {
namespace {

namespace fs = std::filesystem;

constexpr char kCorpusReplayer[] = "//fuzz:collector_fuzz";
constexpr char kOtherTests[] =
    R"(//fuzz:regressions_test + kind(cc_test, //src/...) except attr(tags, "\bmanual\b", //src/...))";
constexpr size_t kInputsInAProcess = 500;

std::set<std::string> ChangedCode(const Change& change) {
  std::set<std::string> files = change.LibraryFiles(".cc");
  files.merge(change.LibraryFiles(".h"));
  return files;
}

// Runs programs of the coverage flavour, and adds up their counts.
class Counter {
 public:
  Counter(Workshop& workshop, const Waivers& waivers)
      : workshop_(workshop), waivers_(waivers), folder_(workshop.GetScratch().NewFolder()) {}

  // One process for each, with no arguments yet.
  std::vector<Cli::Process> Prepare(const std::vector<std::string>& labels) {
    const Cli::Workspace workspace = workshop_.Build(Side::kAfter, labels, {.flavour = "coverage"});
    std::vector<Cli::Process> processes;
    for (const std::string& label : labels) {
      programs_.push_back(workspace.PathOf(NameOf(label)));
      // %c keeps the counts of a process that aborts, as a death test's does.
      processes.push_back({.arguments = {programs_.back()},
                           .environment = {{"LLVM_PROFILE_FILE", folder_ / "%m-%c.profraw"},
                                           {"TEST_UNDECLARED_OUTPUTS_DIR", folder_},
                                           {Models::kWaiverVariable, ToText(waivers_)}},
                           .directory = workspace.Root(),
                           .output = folder_ / "log"});
    }
    return processes;
  }

  // The stages before have judged these programs, so their exit codes add nothing.
  LineCoverage Run(const std::vector<Cli::Process>& processes, size_t jobs) const {
    Cli::RunAll(processes, jobs, [&](size_t) { workshop_.Show("finding the lines that run"); });
    std::vector<std::string> merge = {"llvm-profdata-19", "merge", "--sparse", "-o", "profile"};
    for (const fs::path& file : fs::directory_iterator(folder_)) {
      if (file.extension() == ".profraw") merge.push_back(file);
    }
    Output(merge);
    std::vector<std::string> list = {"llvm-cov-19",     "export",
                                     "--format=lcov",   "--skip-functions",
                                     "--skip-branches", "--instr-profile=profile"};
    for (const std::string& program : programs_) list.insert(list.end(), {"--object", program});
    return CoverageOf(workshop_.GetChange(), Output(list));
  }

 private:
  std::string Output(const std::vector<std::string>& command) const {
    const Copy::Reply reply = Copy::Ask(folder_, command);
    if (reply.exit_code != 0) throw std::runtime_error(command[0] + ": " + reply.errors);
    return reply.output;
  }

  Workshop& workshop_;
  const Waivers& waivers_;
  const fs::path folder_;
  std::vector<std::string> programs_;
};

}  // namespace

LineCoverage CoverageOf(const Change& change, const std::string& lcov) {
  const std::set<std::string> files = ChangedCode(change);
  std::map<std::string, std::map<size_t, bool>> ran;
  std::map<size_t, bool>* lines = nullptr;
  for (const std::string& record : Copy::Split(lcov, '\n')) {
    if (record.starts_with("SF:")) {
      const std::string path = fs::path(record.substr(3)).lexically_normal();
      lines = files.contains(path) ? &ran[path] : nullptr;
    } else if (record.starts_with("DA:") && lines != nullptr) {
      char* comma = nullptr;
      const size_t line = std::strtoull(&record[3], &comma, 10);
      (*lines)[line] |= std::strtoull(comma + 1, nullptr, 10) != 0;
    }
  }
  LineCoverage coverage;
  for (const std::string& path : files) {
    // No program links such a file.
    const bool unused = !ran.contains(path) && path.ends_with(".cc");
    for (const size_t line : change.NewLines(path)) {
      if (!unused && !ran[path].contains(line)) continue;
      if (ran[path][line]) {
        ++coverage.ran;
      } else {
        coverage.never_ran[path].insert(line);
      }
    }
  }
  return coverage;
}

std::optional<LineCoverage> MeasureLines(Workshop& workshop, const Waivers& waivers,
                                         std::vector<fs::path> corpora, size_t jobs) {
  if (ChangedCode(workshop.GetChange()).empty()) return std::nullopt;
  Counter counter(workshop, waivers);
  const Cli::Process replayer = counter.Prepare({kCorpusReplayer}).front();
  corpora.push_back(replayer.directory / "fuzz/corpus");
  std::vector<Cli::Process> replays;
  size_t inputs = 0;
  for (const fs::path& corpus : corpora) {
    for (const fs::path& input : fs::directory_iterator(corpus)) {
      if (inputs++ % kInputsInAProcess == 0) replays.push_back(replayer);
      replays.back().arguments.push_back(input);
    }
  }
  LineCoverage by_programs = counter.Run(replays, jobs);
  if (by_programs.never_ran.empty() && workshop.GetChange().LibraryFiles(".h").empty()) {
    return by_programs;
  }
  return counter.Run(counter.Prepare(workshop.Open(Side::kAfter).Query(kOtherTests)), jobs);
}

}  // namespace Validate
