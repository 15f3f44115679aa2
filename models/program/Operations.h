#pragma once

// The table that describes the language. Parsing, printing, encoding, generating, mutating and
// shrinking all read it, so none of them has code for any one operation.

#include <cstdint>
#include <span>
#include <string_view>

#include "models/program/Program.h"

namespace Models {

enum class OperandKind : uint8_t {
  kRegister,  // An index into kRegisterNames.
  kLocal,     // An index into kLocalNames.
  kSlot,      // A number, written after a register and a dot.
  kType,      // An ObjectType.
  kChoice,    // An index into `words`.
  kNumber,
  kWord,  // Any 64 bits.
};

// For every operand 0 is the default and the simplest value, and every value up to `max` is valid.
struct OperandInfo {
  OperandKind kind;
  std::string_view name;
  // The largest value that bytes hold and that generators should draw. It bounds the work.
  uint64_t byte_max;
  // The largest value that text holds.
  uint64_t max;
  std::span<const std::string_view> words = {};
  // Written as name=value, and left out when 0.
  bool named = false;
  // Slow or disruptive unless 0, so only one byte in 16 gives another value.
  bool rare = false;
};

struct OperationInfo {
  std::string_view name;
  // How many of the 256 opcode bytes mean this operation: its share of a random program.
  uint8_t weight;
  std::span<const OperandInfo> operands;
};

// Indexed by Opcode.
std::span<const OperationInfo> AllOperations();
const OperationInfo& InfoOf(Opcode code);

// The `heap` line, whose operands are Program::heap.
const OperationInfo& HeapSettings();

// Whether every opcode and operand is in range. Parse and Decode give only such programs.
bool IsValid(const Program& program);

}  // namespace Models
