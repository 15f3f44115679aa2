#include "tools/campaign/Cause.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "models/program/Operations.h"
#include "models/program/Text.h"
#include "tools/campaign/Storage.h"

namespace Campaign {
namespace {

using Models::Opcode;
using Names = std::set<std::string>;

// Operations that reach the same code share a name. Null for one that is a feature.
const char* BasicNameOf(Opcode code) {
  switch (code) {
    case Opcode::kNew:
    case Opcode::kFill:
    case Opcode::kFit:
    case Opcode::kArray:
    case Opcode::kCopy:
    case Opcode::kDrop:
      return "roots";
    case Opcode::kStore:
    case Opcode::kInsert:
    case Opcode::kChain:
    case Opcode::kFan:
    case Opcode::kLoad:
    case Opcode::kClear:
      return "edges";
    case Opcode::kCollect:
    case Opcode::kStart:
    case Opcode::kStep:
    case Opcode::kUntil:
    case Opcode::kFrame:
    case Opcode::kStress:
      return "safe points";
    default:
      return nullptr;
  }
}

void AddFeature(const Models::OperandInfo& operand, uint64_t value, Names& features) {
  constexpr const char* kKinds[] = {nullptr, "local", "pin", "weak"};
  if (operand.kind == Models::OperandKind::kLocal) {
    features.insert("local");
  } else if (operand.kind == Models::OperandKind::kRegister) {
    if (const char* kind = kKinds[static_cast<size_t>(Models::KindOfRegister(value))]) {
      features.insert(kind);
    }
  } else if (operand.name == "type" && operand.words[value] != Models::kTypeNames[0]) {
    features.emplace(operand.words[value]);
  }
}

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
  for (const Models::Operation& operation : program.operations) {
    const Models::OperationInfo& info = Models::InfoOf(operation.code);
    if (const char* const name = BasicNameOf(operation.code)) {
      cause.basics.insert(name);
    } else {
      cause.features.emplace(info.name);
    }
    for (size_t i = 0; i < info.operands.size(); ++i) {
      AddFeature(info.operands[i], operation.operands[i], cause.features);
    }
  }
  const auto settings = Models::HeapSettings().operands;
  for (size_t i = 0; i < settings.size(); ++i) {
    if (program.heap[i] != 0) cause.basics.insert(fmt::format("heap {}", settings[i].name));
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
  // One symptom is one bug, unless each trace needs something and they have nothing in common.
  if (Overlap(one.symptoms, other.symptoms)) {
    return Nested(one.features, other.features) || Overlap(one.features, other.features);
  }
  // Different symptoms are one bug if one trace needs all that the other does.
  if (!one.features.empty() && !other.features.empty()) return Nested(one.features, other.features);
  return one.features == other.features && !one.basics.empty() && one.basics == other.basics;
}

}  // namespace Campaign
