#include "tools/campaign/Fuzzer.h"

#include <fmt/core.h>

#include <stdexcept>

#include "models/runner/Files.h"
#include "models/runner/Tally.h"
#include "tools/cli/Process.h"

namespace Campaign {
namespace {

// libFuzzer's exit code after SIGINT or SIGTERM.
constexpr int kInterrupted = 72;

struct Stopped {};

struct Ended {
  std::optional<int> exit_code;  // None if the watcher ended it.
  FuzzerRun run;
};

// In a merge libFuzzer hands its own command line to a shell, unquoted, and its list of seeds is
// split at commas. So it runs in the scratch folder, and sees the user's paths only through links.
void EmptyScratch(const Fuzzer& fuzzer) {
  fs::remove_all(fuzzer.scratch);
  fs::create_directories(fuzzer.scratch);
  fs::create_symlink(fuzzer.program, fuzzer.scratch / "fuzzer");
}

Ended Launch(const Fuzzer& fuzzer, std::vector<std::string> arguments, bool symbolise,
             const Watcher& watcher) {
  const Descriptor log;
  const Descriptor tally;
  Cli::Process process{.arguments = FlagsFor(fuzzer.limits),
                       .environment = {{Models::kTallyVariable, tally.Path()},
                                       {"TEST_UNDECLARED_OUTPUTS_DIR", "."},
                                       {"ASAN_OPTIONS", symbolise ? "" : "symbolize=0"},
                                       {"LSAN_OPTIONS", ""},
                                       {"UBSAN_OPTIONS", ""}},
                       .directory = fuzzer.scratch,
                       .output = log.Path()};
  arguments.insert(arguments.end(), {"-print_funcs=0", "-report_slow_units=1000000"});
  process.arguments.insert(process.arguments.begin(), "./fuzzer");
  process.arguments.insert(process.arguments.end(), arguments.begin(), arguments.end());
  Ended ended;
  try {
    ended.exit_code = Cli::RunAll({&process, 1}, 1, [&](size_t done) {
                        if (done != 0 || !watcher) return;
                        if (!watcher(FiguresIn(Models::ReadFile(log.Path())))) throw Stopped();
                      }).front();
  } catch (const Stopped&) {
    ended.exit_code.reset();
  }
  ended.run.log = Models::ReadFile(log.Path());
  ended.run.tally = Models::ReadFile(tally.Path());
  ended.run.failed = ended.exit_code.value_or(0) != 0 && ended.exit_code != kInterrupted;
  if (ended.run.failed && !FiguresIn(ended.run.log).started) {
    throw std::runtime_error(fmt::format("{} did not start (exit code {}):\n{}",
                                         fuzzer.program.native(), *ended.exit_code, ended.run.log));
  }
  return ended;
}

}  // namespace

std::vector<std::string> FlagsFor(const Limits& limits) {
  return {fmt::format("-timeout={}", limits.timeout_seconds),
          fmt::format("-rss_limit_mb={}", limits.memory_megabytes)};
}

FuzzerRun Fuzzer::Fuzz(const std::vector<fs::path>& seeds, const fs::path& new_inputs, int seconds,
                       const Watcher& watcher) const {
  EmptyScratch(*this);
  fs::create_directories(new_inputs);
  const Descriptor artifact;
  const Descriptor seed_list;
  std::vector<std::string> arguments = {
      new_inputs, "-exact_artifact_path=" + artifact.Path().native(), "-reload=0",
      "-print_final_stats=1",
      seconds == 0 ? "-runs=0" : fmt::format("-max_total_time={}", seconds)};
  if (!seeds.empty()) {
    fs::create_directory_symlink(seeds.front().parent_path(), scratch / "corpus");
    std::string list;
    for (const fs::path& seed : seeds) list += ",corpus/" + seed.filename().native();
    Models::WriteFile(seed_list.Path(), list.substr(1));
    arguments.push_back("-seed_inputs=@" + seed_list.Path().native());
  }
  FuzzerRun run = Launch(*this, arguments, false, watcher).run;
  if (run.log.find("Test unit written to") != std::string::npos) {
    run.failed = true;
    run.input = Models::ReadFile(artifact.Path());
  } else if (run.log.find("No such directory: corpus/") != std::string::npos) {
    run.failed = false;  // Another worker removed a seed as it was being loaded.
  }
  return run;
}

FuzzerRun Fuzzer::Try(std::string_view input, bool symbolise) const {
  EmptyScratch(*this);
  Models::WriteFile(scratch / "input", input);
  return Launch(*this, {"input"}, symbolise, {}).run;
}

std::optional<std::set<std::string>> Fuzzer::Needed(const Corpus& corpus,
                                                    const Watcher& watcher) const {
  EmptyScratch(*this);
  fs::create_directory(scratch / "needed");
  fs::create_directory(scratch / "failed");
  fs::create_directory_symlink(corpus.Path(), scratch / "corpus");
  const Ended ended = Launch(
      *this,
      {"-merge=1", "-merge_control_file=control", "-artifact_prefix=failed/", "needed", "corpus/"},
      false, watcher);
  if (ended.exit_code != 0) return std::nullopt;
  std::set<std::string> names;
  for (const char* const folder : {"needed", "failed"}) {
    for (const fs::path& file : FilesIn(scratch / folder)) {
      names.insert(NameForContents(Models::ReadFile(file)));
    }
  }
  return names;
}

}  // namespace Campaign
