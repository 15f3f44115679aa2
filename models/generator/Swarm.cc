#include "models/generator/Swarm.h"

#include <algorithm>

#include "models/program/Bytes.h"

namespace Models {
namespace {

// The table gives this much only to the operations without which there is no graph.
constexpr uint32_t kEssentialWeight = 24;
constexpr uint32_t kFavouriteWeight = 12;
constexpr uint64_t kOperationsBetweenMotifs = 32;

bool IsWritten(const OperandInfo& operand) {
  return operand.kind == OperandKind::kRegister && operand.name == "destination";
}

}  // namespace

uint64_t Swarm::Bag::Draw(Random& random) const {
  return values_[random.Below(std::min(added_, values_.size()))];
}

Swarm::Swarm(Random& random)
    : random_(random),
      usual_slots_(random.Between(1, 4)),
      habits_(random.Next()),
      has_motifs_(random.OneIn(2)) {
  const uint64_t quarters_kept = random.Between(1, 4);
  const uint64_t favourite = random.Below(kOpcodes);
  uint32_t total = 0;
  for (size_t code = 0; code < kOpcodes; ++code) {
    const uint32_t weight =
        IsAboutThreads(static_cast<Opcode>(code)) ? 0 : AllOperations()[code].weight;
    if (weight >= kEssentialWeight || random.Below(4) < quarters_kept) total += weight;
    if (code == favourite) total += std::min(4 * weight, kFavouriteWeight);
    cumulative_weights_[code] = total;
  }
  for (uint64_t n = uint64_t{1} << random.Below(5); n > 0; --n) {
    types_.Add(random.Below(kObjectTypes));
  }
  // One root at least, or nothing would outlive an exact collection.
  registers_.Add(random.Below(kFirstLocal));
  for (uint64_t n = random.Between(2, 12); n > 0; --n) registers_.Add(random.Below(kRegisters));
}

void Swarm::Notice(const Operation& operation) {
  has_threads_ |= IsAboutThreads(operation.code);
  const std::span<const OperandInfo> row = InfoOf(operation.code).operands;
  if (!row.empty() && IsWritten(row[0])) filled_registers_.Add(operation.operands[0]);
}

Opcode Swarm::DrawOpcode() {
  const uint64_t ticket = random_.Below(cumulative_weights_.back());
  return static_cast<Opcode>(std::ranges::upper_bound(cumulative_weights_, ticket) -
                             cumulative_weights_.begin());
}

Operation Swarm::DrawOperation() {
  if (has_threads_ && motif_.empty() && random_.OneIn(5)) PlanThreads();
  if (has_motifs_ && motif_.empty() && random_.OneIn(kOperationsBetweenMotifs)) PlanMotif();
  // Now and then something else comes between a motif's operations.
  const bool planned = !motif_.empty() && !random_.OneIn(8);
  const Operation operation = planned ? motif_.back() : DrawOperands(DrawOpcode());
  if (planned) motif_.pop_back();
  Notice(operation);
  return operation;
}

Operation Swarm::DrawOperands(Opcode code) {
  Operation operation{code};
  const std::span<const OperandInfo> row = InfoOf(operation.code).operands;
  for (size_t i = 0; i < row.size(); ++i) {
    Random habit(habits_ + static_cast<uint64_t>(operation.code) * kMaxOperands + i);
    const bool habitual = row[i].kind == OperandKind::kChoice && habit.OneIn(3);
    operation.operands[i] = habitual ? OperandFromByte(row[i], habit.Byte()) : DrawOperand(row[i]);
  }
  return operation;
}

uint64_t Swarm::DrawOperand(const OperandInfo& operand) {
  switch (operand.kind) {
    case OperandKind::kRegister:
      if (IsWritten(operand) || filled_registers_.IsEmpty() || random_.OneIn(16)) {
        return registers_.Draw(random_);
      }
      return filled_registers_.Draw(random_);
    case OperandKind::kType:
      return types_.Draw(random_);
    case OperandKind::kSlot:
      if (!random_.OneIn(4)) return random_.Below(usual_slots_);
      break;
    case OperandKind::kWord:
      return DrawWord();
    case OperandKind::kLocal:
    case OperandKind::kChoice:
    case OperandKind::kNumber:
      break;
  }
  return OperandFromByte(operand, random_.Byte());
}

uint64_t Swarm::DrawWord() {
  switch (random_.Below(4)) {
    case 0:
      return random_.Below(256);
    case 1:
      return ~random_.Below(256);
    case 2:
      return uint64_t{1} << random_.Below(64);
    default:
      return random_.Next();
  }
}

Operands Swarm::DrawHeap() {
  Operands heap = {};
  const std::span<const OperandInfo> row = HeapSettings().operands;
  for (size_t i = 0; i < row.size(); ++i) heap[i] = DrawOperand(row[i]);
  return heap;
}

Program GenerateProgram(Random& random, size_t operations) {
  Swarm swarm(random);
  Program program;
  program.heap = swarm.DrawHeap();
  program.operations.reserve(operations);
  while (program.operations.size() < operations) {
    program.operations.push_back(swarm.DrawOperation());
  }
  return program;
}

}  // namespace Models
