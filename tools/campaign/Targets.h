#pragma once

// What a campaign fuzzes.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace Campaign {

struct Target {
  const char* name;     // As stored in a campaign's folder.
  const char* program;  // Its fuzzer's name in the workspace, less the build.
  const char* label;    // Its fuzzer, for `bazel run`.
  const char* seeds;    // A folder of the checkout, which `bazel test` replays.
  double share;         // Of the time.
  bool takes_traces;    // Whether its inputs are programs for the collector.
};

// The allocator is a small part of the library, and its fuzzer soon stops finding new paths.
inline constexpr Target kTargets[] = {
    {"collector", "fuzzer", "//fuzz:collector_fuzz_bin", "fuzz/corpus", 0.9, true},
    {"allocator", "allocator_fuzzer", "//fuzz/allocator:allocator_fuzz_bin",
     "fuzz/allocator/corpus", 0.1, false},
};

// The target of a finding by a compiled program. It has no fuzzer and no corpus.
inline constexpr char kCompiledTarget[] = "compiled";

// Throws if there is none of that name.
const Target& TargetNamed(std::string_view name);

// One target in one build. The builds of a target share its corpus.
struct Lane {
  const Target* target;
  std::string build;

  [[nodiscard]] std::string Name() const;
  [[nodiscard]] std::string Program() const;
};

std::vector<Lane> AllLanes();

// The index of the lane that is furthest behind its share. Workers settle ties differently, so that
// they do not all start on one lane.
size_t NextLane(const std::vector<double>& seconds_used, size_t worker);

inline constexpr char kWorkerProgram[] = "campaign_worker";

// ProbeMain.cc in that build.
std::string ProbeOf(const std::string& build);

// The workspace's names for all that a campaign runs.
std::vector<std::string> AllPrograms();

}  // namespace Campaign
