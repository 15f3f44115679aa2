#include "fuzz/Mutator.h"

#include <algorithm>
#include <array>
#include <vector>

#include "fuzz/SeenConstants.h"
#include "models/generator/Swarm.h"
#include "models/program/Bytes.h"
#include "models/program/Operations.h"

namespace Fuzz {
namespace {

using Models::OperandInfo;
using Models::Operation;
using Models::Program;
using Models::Random;
using Models::Swarm;

struct Run {
  size_t begin;
  size_t end;
};

// Mostly short. `size` is not 0.
Run PickRun(size_t size, Random& random) {
  const size_t length = random.Between(1, std::min(size, size_t{1} << random.Below(5)));
  const size_t begin = random.Between(0, size - length);
  return {begin, begin + length};
}

// A new swarm that knows which registers are in use just before `place`.
Swarm SwarmAt(const Program& program, size_t place, Random& random) {
  Swarm swarm(random);
  for (size_t i = place - std::min<size_t>(place, 32); i < place; ++i) {
    swarm.Notice(program.operations[i]);
  }
  return swarm;
}

void InsertAt(Program& program, size_t place, std::span<const Operation> operations) {
  program.operations.insert(program.operations.begin() + place, operations.begin(),
                            operations.end());
}

void Insert(Program& program, Random& random) {
  const size_t place = random.Between(0, program.operations.size());
  Swarm swarm = SwarmAt(program, place, random);
  std::vector<Operation> fresh(size_t{1} << random.Below(5));
  for (Operation& operation : fresh) operation = swarm.DrawOperation();
  InsertAt(program, place, fresh);
}

void Erase(Program& program, Random& random) {
  const Run run = PickRun(program.operations.size(), random);
  const auto first = program.operations.begin();
  program.operations.erase(first + run.begin, first + run.end);
}

void Repeat(Program& program, Random& random) {
  const Run run = PickRun(program.operations.size(), random);
  const auto first = program.operations.begin();
  const std::vector<Operation> copy(first + run.begin, first + run.end);
  InsertAt(program, random.OneIn(2) ? run.end : random.Between(0, program.operations.size()), copy);
}

// Shifts an operation across its neighbours, and so to the other side of a step or a collection.
void Reorder(Program& program, Random& random) {
  const Run run = PickRun(program.operations.size(), random);
  const auto first = program.operations.begin();
  const size_t new_first = random.OneIn(2) ? run.begin + 1 : run.end - 1;
  std::rotate(first + run.begin, first + new_first, first + run.end);
}

void Replace(Program& program, Random& random) {
  const size_t place = random.Below(program.operations.size());
  program.operations[place] = SwarmAt(program, place, random).DrawOperation();
}

void ChangeOperand(Program& program, Random& random) {
  const size_t place = random.Below(program.operations.size());
  Operation& operation = program.operations[place];
  const std::span<const OperandInfo> row = Models::InfoOf(operation.code).operands;
  if (row.empty()) return;
  const size_t i = random.Below(row.size());
  uint64_t& value = operation.operands[i];
  if (row[i].kind == Models::OperandKind::kWord && random.OneIn(2)) {
    // Brings in libFuzzer's dictionary, and any constants that it has seen compared.
    LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&value), sizeof value, sizeof value);
  } else if (row[i].words.empty() && random.OneIn(2)) {
    value = std::min(random.OneIn(2) ? value + 1 : value - 1, row[i].byte_max);
  } else {
    value = SwarmAt(program, place, random).DrawOperand(row[i]);
  }
}

// Puts a seen constant among an object's own bytes, where it must mean nothing to the collector.
void WriteSeenConstant(Program& program, Random& random) {
  const uint64_t constant = DrawSeenConstant(random);
  if (constant == 0) return Insert(program, random);
  const size_t place = random.Between(1, program.operations.size());
  Swarm swarm = SwarmAt(program, place, random);
  Operation write{Models::Opcode::kWrite};
  const std::span<const OperandInfo> row = Models::InfoOf(write.code).operands;
  for (size_t i = 0; i < row.size(); ++i) {
    if (row[i].kind == Models::OperandKind::kWord) {
      write.operands[i] = constant;
    } else if (row[i].name != "pattern") {  // Its default is the value as it is.
      write.operands[i] = swarm.DrawOperand(row[i]);
    }
  }
  InsertAt(program, place, {&write, 1});
}

// Plays the same scene with another type, or another kind of register.
void Substitute(Program& program, Random& random) {
  const Operation model = random.Pick(program.operations);
  const std::span<const OperandInfo> model_row = Models::InfoOf(model.code).operands;
  if (model_row.empty()) return;
  const size_t chosen = random.Below(model_row.size());
  const OperandInfo& operand = model_row[chosen];
  const uint64_t substitute = Models::OperandFromByte(operand, random.Byte());
  for (Operation& operation : program.operations) {
    const std::span<const OperandInfo> row = Models::InfoOf(operation.code).operands;
    for (size_t i = 0; i < row.size(); ++i) {
      const bool alike = row[i].words.data() == operand.words.data() &&
                         row[i].kind == operand.kind && row[i].byte_max == operand.byte_max;
      if (alike && operation.operands[i] == model.operands[chosen]) {
        operation.operands[i] = substitute;
      }
    }
  }
}

void ChangeHeap(Program& program, Random& random) {
  const std::span<const OperandInfo> row = Models::HeapSettings().operands;
  const size_t i = random.Below(row.size());
  program.heap[i] = Models::OperandFromByte(row[i], random.Byte());
}

// Repeats weight the draw.
constexpr std::array kMutations = {
    Insert,  Insert,        Insert,        Erase,      Erase,      Repeat,           Reorder,
    Replace, ChangeOperand, ChangeOperand, Substitute, ChangeHeap, WriteSeenConstant};

void Trim(Program& program, size_t longest) {
  if (program.operations.size() > longest) program.operations.resize(longest);
}

}  // namespace

void Mutate(Program& program, size_t longest, Random& random) {
  if (program.operations.empty() || random.OneIn(kMutations.size())) {
    program = Models::GenerateProgram(random, random.Between(longest * 2 / 3, longest));
    return;
  }
  random.Pick(kMutations)(program, random);
  Trim(program, longest);
}

void CrossOver(Program& program, const Program& donor, size_t longest, Random& random) {
  if (donor.operations.empty()) return;
  const size_t place = random.Between(0, program.operations.size());
  Run run = PickRun(donor.operations.size(), random);
  if (random.OneIn(2)) {
    program.operations.resize(place);
    run.end = donor.operations.size();
  }
  InsertAt(program, place, std::span(donor.operations).subspan(run.begin, run.end - run.begin));
  Trim(program, longest);
}

size_t EncodeInto(const Program& program, std::span<uint8_t> bytes) {
  // A cut through the last operation is harmless: its missing operands read as 0.
  const std::vector<uint8_t> encoded = Models::Encode(program);
  const size_t size = std::min(encoded.size(), bytes.size());
  std::copy_n(encoded.begin(), size, bytes.begin());
  return size;
}

}  // namespace Fuzz
