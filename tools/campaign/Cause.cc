#include "tools/campaign/Cause.h"

#include <algorithm>
#include <set>

#include "models/program/Operations.h"
#include "models/program/Text.h"
#include "models/runner/Finding.h"
#include "tools/campaign/Storage.h"

namespace Campaign {
namespace {

using Models::Opcode;
using Names = std::set<std::string>;

// The others only build graphs, or are safe points, or show in their operands.
constexpr Opcode kRarerOperations[] = {
    Opcode::kErase,    Opcode::kResize,  Opcode::kTransfer, Opcode::kClone,   Opcode::kJunk,
    Opcode::kWrite,    Opcode::kCompare, Opcode::kCast,     Opcode::kExpire,  Opcode::kActor,
    Opcode::kOversize, Opcode::kLimit,   Opcode::kFail,     Opcode::kExternal};

// Broad, since many types expose one bug alike, and the stack holds an object as a pin does.
const char* FeatureOf(const Models::OperandInfo& operand, uint64_t value) {
  constexpr const char* kPinning = "pinning";
  constexpr const char* kByRegisterKind[] = {nullptr, kPinning, kPinning, "weak"};
  if (operand.kind == Models::OperandKind::kLocal) return kPinning;
  if (operand.kind == Models::OperandKind::kRegister) {
    return kByRegisterKind[static_cast<size_t>(Models::KindOfRegister(value))];
  }
  return operand.name == "type" && operand.words[value] != Models::kTypeNames[0] ? "type" : nullptr;
}

bool IsPlain(const Cause& cause) { return cause.features.size() == cause.features.count("type"); }

bool Nested(const Names& one, const Names& other) {
  return std::ranges::includes(one, other) || std::ranges::includes(other, one);
}

bool Overlap(const Names& one, const Names& other) {
  return std::ranges::any_of(one, [&](const std::string& name) { return other.contains(name); });
}

}  // namespace

Cause CauseOf(const Models::Program& program) {
  Cause cause;
  cause.program = NameForContents(Models::Print({program.heap, program.operations, {}}));
  const std::string& kind = program.provenance.oracle;
  cause.family = kind == Models::kHang || kind == Models::kLeak ? kind : "damage";
  for (const Models::Operation& operation : program.operations) {
    const Models::OperationInfo& info = Models::InfoOf(operation.code);
    if (std::ranges::count(kRarerOperations, operation.code) != 0)
      cause.features.emplace(info.name);
    for (size_t i = 0; i < info.operands.size(); ++i) {
      if (const char* const feature = FeatureOf(info.operands[i], operation.operands[i])) {
        cause.features.insert(feature);
      }
    }
  }
  // These two turn on code of their own. The other settings only make any bug easier to meet.
  for (const Models::HeapSetting setting : {Models::kWorklist, Models::kSlice}) {
    if (program.heap[setting] != 0) {
      cause.settings.emplace(Models::HeapSettings().operands[setting].name);
    }
  }
  return cause;
}

Cause CauseOfBytes(std::string_view input) {
  Cause cause;
  cause.program = NameForContents(input);
  return cause;
}

bool SameCause(const Cause& one, const Cause& other) {
  if (one.program == other.program) return true;
  const bool same_conditions =
      one.settings == other.settings && (!one.settings.empty() || one.moving == other.moving);
  const bool nested = Nested(one.features, other.features);
  if (!Overlap(one.symptoms, other.symptoms)) {
    // Else a bug that needs nothing rare would swallow every other.
    const bool comparable = !one.settings.empty() || IsPlain(one) == IsPlain(other);
    return same_conditions && nested && comparable && !one.family.empty() &&
           one.family == other.family;
  }
  // A trace that fails only as written says nothing about moving.
  return (same_conditions || one.moving.empty() || other.moving.empty()) &&
         (nested || Overlap(one.features, other.features));
}

}  // namespace Campaign
