#include "models/harness/World.h"

namespace Models {
namespace {

static_assert(static_cast<int>(Phase::kRelease) == static_cast<int>(Memory::Phase::kRelease));

Memory::Tuning TuningFor(const Operands& settings, Memory::Scheduler& scheduler) {
  Memory::Tuning tuning;
  tuning.scheduler = &scheduler;
  tuning.pool_bytes = kPoolBytes[settings[kPoolSetting]];
  if (settings[kWorklist] != 0) tuning.worklist_limit = kWorklistLimits[settings[kWorklist]];
  if (settings[kSlice] != 0) tuning.slice_bytes = kSliceBytes[settings[kSlice]];
  tuning.quarantine = settings[kAddresses] == 0;
  tuning.keep_pages = settings[kPages] == 0;
  return tuning;
}

}  // namespace

World::World(const Operands& settings, const RunOptions& run_options, Buffers& reused)
    : moving(run_options.moving),
      verifier_only(run_options.verifier_only),
      tuning(TuningFor(settings, threads)),
      heap(std::in_place, options, tuning),
      inspector(*heap),
      collector(Memory::GetCollector()),
      buffers(reused),
      model(reused.model),
      trails(reused.trails) {
  inspector.SetStack(stack);
  model.Reset();
  trails.resize(1);
  buffers.known_order.clear();
}

std::string World::Name(Id id) const {
  if (id == kNull) return "null";
  if (id > model.LastId()) return "an unknown object";
  return fmt::format("{}{} #{}", kTypeNames[static_cast<size_t>(model[id].type)],
                     model[id].is_storage ? " storage" : "", id);
}

void World::Condemn(Id id) {
  model[id].seen_dying = true;
  if (model[id].fate == Fate::kMayDie) model[id].fate = Fate::kMustDie;
}

bool World::Verify(Memory::ICollector& verified) {
  const Memory::VerifyResult result = verified.Verify();
  if (!result.ok && !Failed()) {
    // The address differs from run to run, and the same program must give the same result.
    const std::string fault = result.message.substr(0, result.message.rfind(" (at 0x"));
    outcome.failure = {Oracle::kStructure, operation, "the verifier says: " + fault};
  }
  return result.ok;
}

bool World::Record(Oracle oracle, fmt::string_view format, fmt::format_args args) {
  if (verifier_only) return false;
  if (!Failed()) outcome.failure = Failure{oracle, operation, fmt::vformat(format, args)};
  return false;
}

}  // namespace Models
