#include "tools/campaign/Records.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "models/runner/Files.h"

namespace Campaign {

#define CAMPAIGN_RECORD NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
CAMPAIGN_RECORD(Limits, timeout_seconds, memory_megabytes, corpus_bytes)
CAMPAIGN_RECORD(LaneProgress, seconds, programs, edges, features)
CAMPAIGN_RECORD(Progress, lanes, states, programs_a_second)
CAMPAIGN_RECORD(MemorySample, seconds, supervisor_kilobytes, workers_kilobytes)
CAMPAIGN_RECORD(Snapshot, commit, id)
CAMPAIGN_RECORD(State, version, seconds, run_seconds, time, finished, snapshot, limits, progress,
                memory)
CAMPAIGN_RECORD(Failure, target, build, snapshot, has_input, input, log)
CAMPAIGN_RECORD(Cause, program, family, symptoms, features, settings, moving)
CAMPAIGN_RECORD(Variant, file, log, build, snapshot, kind, difference, size, reproduces, replay,
                fixed_in, cause)
CAMPAIGN_RECORD(Finding, id, target, hits, dismissed, regression, symptoms, variants)
CAMPAIGN_RECORD(Index, next_id, findings)
#undef CAMPAIGN_RECORD

template <typename Record>
Record Load(const std::filesystem::path& path) {
  try {
    const nlohmann::json json = nlohmann::json::parse(Models::ReadFile(path));
    // Before the other fields, whose shape a later version may change.
    if (const int version = json.value("version", 0); version > kFolderVersion) {
      throw std::runtime_error(
          fmt::format("{}: the campaign is version {}, but this release reads up to version {}",
                      path.native(), version, kFolderVersion));
    }
    return json.get<Record>();
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("{} is damaged: {}", path.native(), error.what()));
  }
}

template <typename Record>
std::string Serialise(const Record& record) {
  return nlohmann::json(record).dump(1, ' ', false, nlohmann::json::error_handler_t::replace) +
         '\n';
}

template State Load(const std::filesystem::path&);
template Progress Load(const std::filesystem::path&);
template Snapshot Load(const std::filesystem::path&);
template Failure Load(const std::filesystem::path&);
template Index Load(const std::filesystem::path&);
template std::string Serialise(const State&);
template std::string Serialise(const Progress&);
template std::string Serialise(const Snapshot&);
template std::string Serialise(const Failure&);
template std::string Serialise(const Index&);

}  // namespace Campaign
