#include "tools/campaign/Targets.h"

#include <fmt/core.h>

#include <stdexcept>

#include "tools/cli/ReplayJob.h"
#include "tools/compiled/Toolchain.h"

namespace Campaign {

const Target& TargetNamed(std::string_view name) {
  for (const Target& target : kTargets) {
    if (target.name == name) return target;
  }
  throw std::runtime_error(fmt::format("there is no fuzz target named \"{:.40}\"", name));
}

std::string Lane::Name() const { return fmt::format("{} {}", target->name, build); }

std::string Lane::Program() const { return fmt::format("{}_{}", target->program, build); }

std::vector<Lane> AllLanes() {
  std::vector<Lane> lanes;
  for (const Target& target : kTargets) {
    for (const char* const build : Cli::kBuilds) lanes.push_back({&target, build});
  }
  return lanes;
}

size_t NextLane(const std::vector<double>& seconds_used, size_t worker) {
  const std::vector<Lane> lanes = AllLanes();
  const auto served = [&](size_t lane) { return seconds_used[lane] / lanes[lane].target->share; };
  size_t next = worker % lanes.size();
  for (size_t step = 1; step < lanes.size(); ++step) {
    const size_t lane = (worker + step) % lanes.size();
    if (served(lane) < served(next)) next = lane;
  }
  return next;
}

std::string ProbeOf(const std::string& build) { return "probe_" + build; }

std::vector<std::string> AllPrograms() {
  std::vector<std::string> names = {kWorkerProgram, Compiled::kRunner, Compiled::kLibrary};
  for (const Lane& lane : AllLanes()) names.push_back(lane.Program());
  for (const char* const build : Cli::kBuilds) {
    names.insert(names.end(), {Cli::ReplayerOf(build), ProbeOf(build)});
  }
  return names;
}

}  // namespace Campaign
