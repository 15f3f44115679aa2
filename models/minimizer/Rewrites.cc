#include "models/minimizer/Rewrites.h"

#include <algorithm>
#include <bitset>
#include <optional>
#include <utility>

#include "models/program/Operations.h"

namespace Models {
namespace {

// Pairs cost the square of the length.
constexpr size_t kLongestForPairs = 16;

// Calls `visit` with each register operand, and the register that its value 0 means.
void ForEachRegister(Program& program, const std::function<void(uint64_t&, size_t)>& visit) {
  for (Operation& operation : program.operations) {
    const std::span<const OperandInfo> operands = InfoOf(operation.code).operands;
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].kind == OperandKind::kRegister) visit(operation.operands[i], 0);
      if (operands[i].kind == OperandKind::kLocal) visit(operation.operands[i], kFirstLocal);
    }
  }
}

// A register can change only in all its uses at once. It merges with a lower one, or takes the
// first free place of a simpler kind or of its own.
bool RenameRegister(Program program, const Keep& keep) {
  std::bitset<kRegisters> used;
  ForEachRegister(program, [&](uint64_t& value, size_t first) { used.set(first + value); });
  for (size_t from = 1; from < kRegisters; ++from) {
    std::optional<RegisterKind> tried_free;
    for (size_t to = 0; used[from] && to < from; ++to) {
      if (!used[to] && std::exchange(tried_free, KindOfRegister(to)) == KindOfRegister(to))
        continue;
      Program candidate = program;
      ForEachRegister(candidate, [&](uint64_t& value, size_t first) {
        if (first + value == from && to >= first) value = to - first;
      });
      if (candidate != program && keep(candidate)) return true;
    }
  }
  return false;
}

// Whatever makes objects may stand for one plain `new`, and whatever collects for a `collect`.
std::optional<Operation> PlainerThan(const Operation& operation) {
  using enum Opcode;
  const Operands& operands = operation.operands;
  constexpr auto kMoveAll = static_cast<uint64_t>(MoveChoice::kAll);
  // clang-format off
  switch (operation.code) {
    case kChain: case kFan: case kFill: return Operation{kNew, {operands[0], operands[1]}};
    case kActor: case kArray: case kFit: case kClone: return Operation{kNew, {operands[0]}};
    case kSteal: return Operation{kLoad, operands};
    case kInsert: return Operation{kStore, operands};
    case kStart: case kYoung: case kStep: case kUntil: case kFrame: return Operation{kCollect, {kMoveAll}};
    default: return std::nullopt;
  }
  // clang-format on
}

bool ReplaceOperation(const Program& program, const Keep& keep) {
  for (size_t i = 0; i < program.operations.size(); ++i) {
    const std::optional<Operation> plainer = PlainerThan(program.operations[i]);
    if (!plainer) continue;
    Program candidate = program;
    candidate.operations[i] = *plainer;
    if (keep(candidate)) return true;
  }
  return false;
}

// Takes the longest stride first, so that a threshold is found by bisection.
bool LowerOneOf(const OperationInfo& info, Operands& operands, const std::function<bool()>& keep) {
  for (size_t i = 0; i < info.operands.size(); ++i) {
    const uint64_t value = operands[i];
    for (uint64_t stride = info.operands[i].kind == OperandKind::kNumber ? value / 4 + 1 : 1;
         value > 1 && stride > 0; stride /= 2) {
      operands[i] = value - stride;
      if (keep()) return true;
    }
    operands[i] = value;
  }
  return false;
}

bool LowerOperand(Program program, const Keep& keep) {
  const auto keeps = [&] { return keep(program); };
  return LowerOneOf(HeapSettings(), program.heap, keeps) ||
         std::ranges::any_of(program.operations, [&](Operation& operation) {
           return LowerOneOf(InfoOf(operation.code), operation.operands, keeps);
         });
}

// Two operations may undo each other, so that neither can go alone.
bool RemovePair(const Program& program, const Keep& keep) {
  const auto length = std::ssize(program.operations);
  if (program.operations.size() > kLongestForPairs) return false;
  for (std::ptrdiff_t second = 1; second < length; ++second) {
    for (std::ptrdiff_t first = 0; first < second; ++first) {
      Program candidate = program;
      candidate.operations.erase(candidate.operations.begin() + second);
      candidate.operations.erase(candidate.operations.begin() + first);
      if (keep(candidate)) return true;
    }
  }
  return false;
}

}  // namespace

bool TryRewrites(const Program& program, const Keep& keep) {
  return ReplaceOperation(program, keep) || RenameRegister(program, keep) ||
         LowerOperand(program, keep) || RemovePair(program, keep);
}

}  // namespace Models
