// The libFuzzer target for the collector: each input is a program.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "fuzz/Mutator.h"
#include "models/program/Bytes.h"
#include "models/program/Vocabulary.h"
#include "models/runner/Finding.h"
#include "models/runner/Run.h"

namespace {

// libFuzzer keeps an input that sets a new one of these, as it does for a new edge.
[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] uint8_t states[Models::kMaxStates];

// Kept between calls for its storage.
Models::Program program;

// A scene has a heap of its own, so a descendant would only repeat it, and slowly.
void DecodeParent(std::span<const uint8_t> bytes, Models::Program& parent) {
  Models::Decode(bytes, parent);
  std::erase_if(parent.operations,
                [](auto& operation) { return operation.code == Models::Opcode::kScene; });
}

// Coverage cannot lead to a scene, so a run starts by trying each at many sizes, among its other
// programs.
bool DrawEarlyScene(Models::Random& random, Models::Program& drawn) {
  constexpr size_t kScenes = std::size(Models::kSceneNames);
  constexpr size_t kSizesOfEach = 48;
  static size_t played = 0;
  if (played == kScenes * kSizesOfEach || !random.OneIn(6)) return false;
  const uint64_t large = random.OneIn(12) ? 1 : 0;
  drawn.operations = {{Models::Opcode::kScene, {played++ % kScenes, random.Byte(), large}}};
  return true;
}

void ReportSpeed() {
  const Models::Tally tally = Models::TallySoFar();
  const auto programs = static_cast<double>(tally.Count("programs"));
  if (programs == 0) return;
  const auto reached =
      std::ranges::count_if(tally.states, [](auto& state) { return state.second; });
  fmt::print(stderr,
             "{:.0f} programs, {:.0f} a second of processor time; a mean of {:.1f} operations, of "
             "which {:.1f} had an effect; {} of {} collector states\n",
             programs, programs * 1e6 / tally.Count("microseconds"),
             tally.Count("operations") / programs, tally.Count("effective_operations") / programs,
             reached, tally.states.size());
  Models::PublishTally();
}

}  // namespace

// Each exception would make ASan search its fake stack, for a tenth of the time; the properties and
// replays keep that check, and whole allocation stacks. A program frees far less than this
// quarantine holds.
extern "C" const char* __asan_default_options() {
  return "detect_stack_use_after_return=0:quarantine_size_mb=16:malloc_context_size=3";
}

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  // A trace goes beside libFuzzer's own copy of the input.
  constexpr std::string_view kFlag = "-artifact_prefix=";
  for (const std::string_view argument : std::span(*argv, *argc)) {
    if (!argument.starts_with(kFlag)) continue;
    const std::filesystem::path prefix = argument.substr(kFlag.size());
    if (prefix.has_parent_path()) Models::SetFindingsFolder(prefix.parent_path());
  }
  // Builds the harness's table of states now, so that it is destroyed after the report.
  Models::TallySoFar();
  return std::atexit(ReportSpeed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Models::Decode({data, size}, program);
  const Models::States reached = Models::RunOrDie(program).coverage.states;
  for (size_t i = 0, count = Models::StateCount(); i < count; ++i) states[i] = reached[i];
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  Models::Random random(seed);
  DecodeParent({data, size}, program);
  if (!DrawEarlyScene(random, program)) Fuzz::Mutate(program, Fuzz::LongestFor(max_size), random);
  return Fuzz::EncodeInto(program, {data, max_size});
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* donor,
                                            size_t donor_size, uint8_t* out, size_t max_size,
                                            unsigned seed) {
  Models::Random random(seed);
  DecodeParent({data, size}, program);
  Fuzz::CrossOver(program, Models::Decode({donor, donor_size}), Fuzz::LongestFor(max_size), random);
  return Fuzz::EncodeInto(program, {out, max_size});
}
