#include "models/harness/World.h"

#include <algorithm>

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
  if (settings[kRescan] != 0) tuning.rescan_limit = kRescanLimits[settings[kRescan]];
  tuning.first_epoch = kFirstEpochs[settings[kEpoch]];
  tuning.first_serial = kFirstSerials[settings[kSerial]];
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

const Layout& World::LayoutOf(Id id) const {
  const TestType& type = TypeOf(model[id].type);
  return model[id].is_storage ? type.storage : type.object;
}

bool World::MayMove(Id id, Id owner) const {
  const TypeRules& rules = RulesOf(model[id].type);
  if (IsLarge(id)) return false;
  if (!model[id].is_storage) return rules.may_move;
  if (rules.storage_moves == StorageMoves::kWithOwner) return owner != kNull && MayMove(owner);
  return rules.storage_moves == StorageMoves::kByItself;
}

bool World::IsHeldInPlace(Id id) const {
  for (size_t i = 0; i < kLocals; ++i) {
    if (model.registers[kFirstLocal + i] == id && !locals[i].is_loan) return true;
  }
  for (size_t i = 0; i < other_locals.size(); ++i) {
    if (model.other_locals[i] == id && !other_locals[i].is_loan) return true;
  }
  const Id* const holders = model.registers.data();
  return std::count(holders + kFirstPin, holders + kFirstWeak, id) != 0;
}

StoredPointer World::LenderOf(Id id) const {
  const uint64_t bits = Memory::Inspector::Word(lenders.at(id));
  return {bits, !Memory::Detail::HasTarget(bits)};
}

bool World::IsStressed() const {
  const Memory::Stress& stress = options.stress;
  return stress.move_all || stress.always_collect || stress.smallest_steps || stress.verify;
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
