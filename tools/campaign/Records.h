#pragma once

// What a campaign stores as JSON. Every later release must read these: add fields, with defaults,
// and never rename one.

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace Campaign {

inline constexpr int kFolderVersion = 1;

struct Limits {
  int64_t timeout_seconds = 60;
  uint64_t memory_megabytes = 2560;
  uint64_t corpus_bytes = uint64_t{256} << 20;  // Of each target.
};

struct LaneProgress {
  double seconds = 0;  // Added over workers.
  uint64_t programs = 0;
  uint64_t edges = 0;
  uint64_t features = 0;
};

struct Progress {
  std::map<std::string, LaneProgress> lanes;
  std::map<std::string, bool> states;  // Each state of the collector: was it reached?
  double programs_a_second = 0;        // Of the fuzzers that are running now.
};

// The most that was resident since the sample before.
struct MemorySample {
  double seconds = 0;
  uint64_t supervisor_kilobytes = 0;
  uint64_t workers_kilobytes = 0;  // With all that they run.
};

// The campaign's copy of the programs.
struct Snapshot {
  std::string commit;
  std::string id;  // Changes when any of the programs does.
};

struct State {
  int version = kFolderVersion;
  double seconds = 0;      // Over the folder's whole life.
  double run_seconds = 0;  // The part of `time` that is spent.
  double time = 0;
  bool finished = false;
  Snapshot snapshot;
  Limits limits;
  Progress progress;
  std::vector<MemorySample> memory;
};

// A fuzzer's failure, as it waits to be minimised.
struct Failure {
  std::string target;
  std::string build;
  Snapshot snapshot;
  bool has_input = false;
  std::vector<uint8_t> input;
  std::string log;
};

// What a minimised failure says about its cause. See Cause.h.
struct Cause {
  std::string program;             // A hash, or the group of a compiled program.
  std::string family;              // A hang, a leak, or damage. Empty unless it is a trace.
  std::set<std::string> symptoms;  // In either build.
  std::set<std::string> features;  // What it uses that most programs do not.
  std::set<std::string> settings;  // Of the heap.
  std::set<std::string> moving;    // The ways under which it fails.
};

// One way in which a finding shows itself.
struct Variant {
  std::string file;  // In the folder of findings. Empty if the fuzzer named no input.
  std::string log;   // Likewise.
  std::string build;
  Snapshot snapshot;
  std::string kind;
  std::string difference;
  uint64_t size = 0;  // Operations of a trace, lines of C++, or else bytes.
  bool reproduces = false;
  std::string replay;
  std::string fixed_in;  // The commit at which a recheck found that it holds.
  Cause cause;
};

struct Finding {
  uint64_t id = 0;
  std::string target;
  uint64_t hits = 0;
  bool dismissed = false;
  std::string regression;          // Where it was promoted to.
  std::set<std::string> symptoms;  // As the fuzzers reported them.
  std::vector<Variant> variants;
};

struct Index {
  uint64_t next_id = 1;
  std::vector<Finding> findings;
};

// For State, Progress, Snapshot, Failure and Index. Load throws with the path and the cause.
template <typename Record>
Record Load(const std::filesystem::path& path);
template <typename Record>
std::string Serialise(const Record& record);

}  // namespace Campaign
