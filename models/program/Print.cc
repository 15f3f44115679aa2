#include <fmt/format.h>

#include <algorithm>

#include "models/program/Bytes.h"
#include "models/program/Operations.h"
#include "models/program/Text.h"

namespace Models {
namespace {

std::string PrintValue(const OperandInfo& operand, uint64_t value) {
  if (!operand.words.empty()) return std::string(operand.words[value]);
  return operand.kind == OperandKind::kWord ? fmt::format("{:#x}", value) : fmt::to_string(value);
}

std::string PrintStatement(const OperationInfo& info, const Operands& operands) {
  std::string line(info.name);
  for (size_t i = 0; i < info.operands.size(); ++i) {
    const OperandInfo& operand = info.operands[i];
    if (operand.named && operands[i] == 0) continue;
    line += operand.kind == OperandKind::kSlot ? '.' : ' ';
    if (operand.named) line += fmt::format("{}=", operand.name);
    line += PrintValue(operand, operands[i]);
  }
  return line;
}

// Recorded text must not be able to start a line of its own.
std::string OneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text + '\n';
}

}  // namespace

std::string Print(const Operation& operation) {
  return PrintStatement(InfoOf(operation.code), operation.operands);
}

std::string Print(const Program& program) {
  std::string text = fmt::format("version {}\n", OldestVersionFor(program));
  const Provenance& from = program.provenance;
  if (!from.build.empty()) text += OneLine("build " + from.build);
  if (!from.oracle.empty()) text += OneLine("failure " + from.oracle + ' ' + from.difference);
  if (program.heap != Operands{}) text += PrintStatement(HeapSettings(), program.heap) + '\n';
  for (const Operation& operation : program.operations) text += Print(operation) + '\n';
  return text;
}

}  // namespace Models
