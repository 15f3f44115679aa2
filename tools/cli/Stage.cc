#include "tools/cli/Stage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "models/runner/Files.h"

namespace Cli {
namespace {

namespace fs = std::filesystem;

// AddressSanitizer turns DebugAllocator's canaries off, so their stage and its replayer have no
// sanitizer. Only the checked build allocates through them.
constexpr Models::FuzzerNames kCanaryReplayer = {"//tools/cli:canary_replay_checked",
                                                 "canary_replay"};

// The quickest and most exact come first, since the first finding ends the check.
constexpr Stage kStages[] = {
    {"collector regressions", "regressions", Stage::kGoogleTest},
    {"allocator properties", "allocator_properties", Stage::kGoogleTest, 0, nullptr,
     &Models::kAllocatorFuzzer},
    {"allocator canaries", "allocator_canaries", Stage::kGoogleTest, 0, nullptr, &kCanaryReplayer,
     std::span(kBuilds).first(1)},
    {"collector properties", "properties", Stage::kGoogleTest, 0.3},
    kCompiledStage,
    {"allocator fuzzing", "allocator_fuzzer", Stage::kLibFuzzer, 0.1, "fuzz/allocator/corpus",
     &Models::kAllocatorFuzzer},
    {"collector fuzzing", "fuzzer", Stage::kLibFuzzer, 1, "fuzz/corpus"},
};

uint64_t NumberAfterLast(const std::string& log, std::string_view label) {
  const size_t found = log.rfind(label);
  return found == std::string::npos ? 0 : std::strtoull(&log[found + label.size()], nullptr, 10);
}

}  // namespace

std::span<const Stage> CheckStages() { return kStages; }

void AssignShard(Process& process, const std::string& bound, size_t shard, size_t shards) {
  process.arguments = {process.arguments[0], "--bound=" + bound, fmt::format("--shard={}", shard),
                       fmt::format("--shards={}", shards)};
}

std::string Stage::ProgramFor(const std::string& build) const {
  return engine == kCompiled ? program : fmt::format("{}_{}", program, build);
}

std::vector<std::string> Stage::Needs(const std::string& build) const {
  if (engine == kCompiled) return {program, Compiled::kLibrary};
  return {ProgramFor(build)};
}

Process Job::Prepare(const Workspace& workspace, std::chrono::milliseconds time,
                     uint32_t seed) const {
  const fs::path artifacts = folder / "artifacts/";
  fs::create_directory(artifacts);
  Process process{.arguments = {workspace.PathOf(stage->ProgramFor(build))},
                  .environment = {{Models::kTallyVariable, folder / "tally"},
                                  {"TEST_UNDECLARED_OUTPUTS_DIR", artifacts},
                                  {"TEST_TMPDIR", folder},
                                  {"TEST_RANDOM_SEED", std::to_string(seed)},
                                  {"TESTBED_MILLISECONDS", std::to_string(time.count())}},
                  .directory = workspace.Root(),
                  .output = folder / "log"};
  if (stage->engine == Stage::kCompiled) {
    process.arguments.push_back(workspace.PathOf(Compiled::kLibrary));
    // What it compiles goes with the job's folder, even if it is killed.
    process.environment["TMPDIR"] = folder;
    return process;
  }
  if (stage->engine == Stage::kGoogleTest) {
    process.arguments.insert(process.arguments.end(), {"--gtest_fail_fast", "--gtest_brief=1",
                                                       "--gtest_filter=*", "--gtest_color=no"});
    return process;
  }
  // libFuzzer adds to its first corpus. It takes 0 seconds as no limit, and overruns by one.
  fs::create_directory(folder / "corpus");
  const int64_t seconds = std::max<int64_t>(1, time.count() / 1000 - 1);
  process.arguments.insert(
      process.arguments.end(),
      {folder / "corpus", workspace.Root() / stage->corpus, fmt::format("-seed={}", seed),
       fmt::format("-max_total_time={}", seconds), "-artifact_prefix=" + artifacts.native(),
       kFuzzerTimeout, "-reload=0", "-print_final_stats=1", "-print_funcs=0", "-verbosity=0"});
  return process;
}

bool Job::Held(int exit_code) const {
  if (!Artifacts().empty()) return false;
  if (exit_code != 0 && stage->engine == Stage::kCompiled) {
    throw std::runtime_error(fmt::format("{} could not be tried: {}", stage->title, Log()));
  }
  return exit_code == 0;
}

std::string Job::Log() const { return Models::ReadFile(folder / "log"); }

Models::Tally Job::Covered() const {
  Models::Tally tally;
  if (fs::exists(folder / "tally")) {
    tally = Models::TallyFromText(Models::ReadFile(folder / "tally"));
  }
  if (stage->engine == Stage::kGoogleTest) {
    tally.counts["tests"] = NumberAfterLast(Log(), "[  PASSED  ]");
  } else if (stage->engine == Stage::kLibFuzzer) {
    tally.counts["inputs"] = NumberAfterLast(Log(), "stat::number_of_executed_units:");
  }
  return tally;
}

void Job::RequireWork() const {
  const Models::Tally tally = Covered();
  if (tally.Count("tests") + tally.Count("inputs") + tally.Count("programs") +
          tally.Count("compiled programs") ==
      0) {
    throw std::runtime_error(fmt::format("{} ran nothing:\n{}", stage->title, Log()));
  }
}

std::vector<fs::path> Job::Artifacts() const {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder / "artifacts")) {
    // Beside each C++ file is its log, and either may still be being written.
    const bool whole = !file.filename().native().starts_with(Models::kPartialPrefix);
    if (stage->engine == Stage::kCompiled && (!whole || file.extension() == ".log")) continue;
    // libFuzzer also saves inputs that were only slow.
    if (!file.filename().native().starts_with("slow-unit-")) files.push_back(file);
  }
  std::ranges::partition(files, [](const fs::path& file) { return file.extension() == ".trace"; });
  return files;
}

}  // namespace Cli
