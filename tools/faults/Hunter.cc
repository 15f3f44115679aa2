#include "tools/faults/Hunter.h"

#include <fmt/core.h>

#include <sstream>
#include <stdexcept>

#include "models/runner/Files.h"

namespace Faults {
namespace {

namespace fs = std::filesystem;

// An operation near the limit for a hang, or a race between threads, may not fail every time.
constexpr int kReplaysOfACatch = 3;

std::string AnswerOf(const Cli::Process& process, int exit_code) {
  if (exit_code == 0) return Models::ReadFile(process.output);
  throw std::runtime_error(fmt::format("{} exited with {} and no verdict\n{}", process.arguments[0],
                                       exit_code, Models::ReadFile(process.errors)));
}

}  // namespace

Hunter::Hunter(Copy::Folder& copy, const Copy::Tree& tree, Target target)
    : name_(fmt::format("{}_{}", target.allocator ? "allocator" : "collector",
                        target.checked ? "checked" : "unchecked")) {
  // One flavour and one mode on the command line, or Bazel would analyse afresh at each change.
  const std::string label = "//tools/faults/hunter:" + name_;
  copy.Sync(tree);
  copy.Build({label});
  // The next build replaces the original.
  program_ = scratch_.NewFolder() / "hunter";
  fs::copy_file(copy.PathOf(label), program_);
}

Cli::Process Hunter::Prepare(std::vector<std::string> arguments) {
  const fs::path folder = scratch_.NewFolder();
  arguments.insert(arguments.begin(), program_);
  return {.arguments = std::move(arguments),
          .directory = folder,
          .output = folder / "answer",
          .errors = folder / "log"};
}

std::string Hunter::Ask(std::vector<std::string> arguments) {
  const Cli::Process process = Prepare(std::move(arguments));
  return AnswerOf(process, Cli::Run(process));
}

std::vector<Hunt> Hunter::Run(std::span<const Search> searches, size_t jobs) {
  std::vector<Cli::Process> processes;
  for (const Search& search : searches) {
    processes.push_back(Prepare(
        {search.engine, std::to_string(search.seed), std::to_string(search.limit.count())}));
    // A stack trace would take longer than most searches.
    processes.back().environment = {{"ASAN_OPTIONS", "symbolize=0"}};
  }
  const std::vector<int> exit_codes = Cli::RunAll(processes, jobs);
  std::vector<Hunt> hunts(searches.size());
  for (size_t i = 0; i < hunts.size(); ++i) {
    Hunt& hunt = hunts[i];
    std::istringstream(AnswerOf(processes[i], exit_codes[i])) >> hunt.programs >> hunt.seconds >>
        hunt.oracle;
    // Otherwise a hunter that cannot start would seem to catch every fault, or none.
    if (hunt.programs == 0) {
      throw std::runtime_error(fmt::format("{} ran nothing\n{}", searches[i].engine,
                                           Models::ReadFile(processes[i].errors)));
    }
    hunt.input = processes[i].directory / "input";
  }
  return hunts;
}

void Hunter::Confirm(Hunt& hunt, Hunter& unchanged) {
  if (!hunt.Caught()) return;
  if (unchanged.Replay({&hunt.input, 1})) KeepFailureOfUnchanged(hunt);
  // A replay ends at its first failure.
  hunt.held_on_replay = !Replay(std::vector<fs::path>(kReplaysOfACatch, hunt.input));
  if (hunt.fails_unchanged_code || hunt.held_on_replay) hunt.oracle.clear();
}

void Hunter::KeepFailureOfUnchanged(Hunt& hunt) const {
  const std::string bytes = Models::ReadFile(hunt.input);
  const fs::path folder = Copy::CacheFolder() / "findings";
  fs::create_directories(folder);
  hunt.input = folder / fmt::format("{}-{:016x}.input", name_, std::hash<std::string>()(bytes));
  Models::WriteFile(hunt.input, bytes);
  hunt.fails_unchanged_code = true;
}

std::optional<Shrunk> Hunter::Shrink(const fs::path& input) {
  const std::string answer = Ask({"shrink", input});
  if (answer.empty()) return std::nullopt;
  return Shrunk{std::stoul(answer), answer.substr(answer.find('\n') + 1)};
}

std::optional<fs::path> Hunter::Replay(std::span<const fs::path> files) {
  std::vector<std::string> arguments = {"replay"};
  arguments.insert(arguments.end(), files.begin(), files.end());
  const std::string answer = Ask(arguments);
  return answer.empty() ? std::nullopt : std::optional<fs::path>(answer);
}

}  // namespace Faults
