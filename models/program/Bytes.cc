#include "models/program/Bytes.h"

#include <algorithm>
#include <array>

namespace Models {
namespace {

constexpr std::array<uint8_t, 3> kMagic = {0xF8, 'G', 'C'};
constexpr uint8_t kFirstRareByte = 240;

// How much of each growing list a version knows. A new version appends a row.
struct Extent {
  size_t opcodes;
  size_t types;
  size_t scenes;
  size_t settings;
};
constexpr std::array<Extent, kVersion> kExtents = {
    {{37, 55, 0, 5}, {52, 55, 13, 5}, {52, 55, 22, 5}, {52, 55, 23, 5}, {62, 60, 23, 8}}};
static_assert(kExtents.back().opcodes == kOpcodes && kExtents.back().types == kObjectTypes &&
                  kExtents.back().scenes == std::size(kSceneNames),
              "A new opcode, type or scene needs a new version.");

bool NamesScene(const OperandInfo& operand) { return operand.words.data() == kSceneNames; }

// Each opcode has `weight` consecutive bytes, and the sequence repeats to fill all 256.
using OpcodeMap = std::array<Opcode, 256>;

const OpcodeMap& OpcodesOf(unsigned version) {
  static const auto maps = [] {
    std::array<OpcodeMap, kVersion> result;
    for (size_t v = 0; v < kVersion; ++v) {
      size_t byte = 0;
      for (size_t code = 0; byte < 256; code = (code + 1) % kExtents[v].opcodes) {
        for (int i = 0; i < AllOperations()[code].weight && byte < 256; ++i) {
          result[v][byte++] = static_cast<Opcode>(code);
        }
      }
    }
    return result;
  }();
  return maps[version - 1];
}

uint8_t TakeByte(std::span<const uint8_t>& bytes) {
  if (bytes.empty()) return 0;
  const uint8_t byte = bytes.front();
  bytes = bytes.subspan(1);
  return byte;
}

Operands TakeOperands(const OperationInfo& info, unsigned version,
                      std::span<const uint8_t>& bytes) {
  Operands operands = {};
  for (size_t i = 0; i < info.operands.size(); ++i) {
    if (info.operands[i].kind == OperandKind::kWord) {
      for (int shift = 0; shift < 64; shift += 8) operands[i] |= uint64_t{TakeByte(bytes)} << shift;
    } else {
      operands[i] = OperandFromByte(info.operands[i], TakeByte(bytes), version);
    }
  }
  return operands;
}

void AppendOperands(const OperationInfo& info, const Operands& operands,
                    std::vector<uint8_t>& bytes) {
  for (size_t i = 0; i < info.operands.size(); ++i) {
    const OperandInfo& operand = info.operands[i];
    uint64_t value = std::min(operands[i], operand.byte_max);
    if (operand.rare && value != 0) value += kFirstRareByte - 1;
    const int bits = operand.kind == OperandKind::kWord ? 64 : 8;
    for (int shift = 0; shift < bits; shift += 8) {
      bytes.push_back(static_cast<uint8_t>(value >> shift));
    }
  }
}

}  // namespace

Opcode OpcodeFromByte(uint8_t byte, unsigned version) { return OpcodesOf(version)[byte]; }

uint64_t OperandFromByte(const OperandInfo& operand, uint8_t byte, unsigned version) {
  if (operand.kind == OperandKind::kWord) return byte;
  if (operand.kind == OperandKind::kType) return byte % kExtents[version - 1].types;
  if (NamesScene(operand)) return byte % kExtents[version - 1].scenes;
  if (!operand.rare) return byte % (operand.byte_max + 1);
  return byte < kFirstRareByte ? 0 : 1 + (byte - kFirstRareByte) % operand.byte_max;
}

bool HasBytesHeader(std::span<const uint8_t> bytes) {
  return bytes.size() > kMagic.size() && std::ranges::equal(bytes.first(kMagic.size()), kMagic);
}

void Decode(std::span<const uint8_t> bytes, Program& program) {
  unsigned version = 1;
  if (HasBytesHeader(bytes)) {
    bytes = bytes.subspan(kMagic.size());
    version = std::clamp<unsigned>(TakeByte(bytes), 1, kVersion);
  }
  program.provenance = {};
  OperationInfo settings = HeapSettings();
  settings.operands = settings.operands.first(kExtents[version - 1].settings);
  program.heap = TakeOperands(settings, version, bytes);
  program.operations.clear();
  while (!bytes.empty() && program.operations.size() < kMaxDecodedOperations) {
    const Opcode code = OpcodeFromByte(TakeByte(bytes), version);
    program.operations.push_back({code, TakeOperands(InfoOf(code), version, bytes)});
  }
}

Program Decode(std::span<const uint8_t> bytes) {
  Program program;
  Decode(bytes, program);
  return program;
}

std::vector<uint8_t> Encode(const Program& program) {
  std::vector<uint8_t> bytes;
  bytes.reserve(16 + program.operations.size() * 6);
  for (const uint8_t byte : kMagic) bytes.push_back(byte);
  bytes.push_back(kVersion);
  AppendOperands(HeapSettings(), program.heap, bytes);
  std::array<uint8_t, kOpcodes> first_byte = {};
  for (size_t byte = 256; byte-- > 0;) {
    first_byte[static_cast<size_t>(OpcodesOf(kVersion)[byte])] = static_cast<uint8_t>(byte);
  }
  for (const Operation& operation : program.operations) {
    bytes.push_back(first_byte[static_cast<size_t>(operation.code)]);
    AppendOperands(InfoOf(operation.code), operation.operands, bytes);
  }
  return bytes;
}

unsigned OldestVersionFor(const Program& program) {
  unsigned version = 1;
  for (size_t i = 0; i < HeapSettings().operands.size(); ++i) {
    while (program.heap[i] != 0 && i >= kExtents[version - 1].settings) ++version;
  }
  for (const Operation& operation : program.operations) {
    while (static_cast<size_t>(operation.code) >= kExtents[version - 1].opcodes) ++version;
    const std::span<const OperandInfo> row = InfoOf(operation.code).operands;
    for (size_t i = 0; i < row.size(); ++i) {
      const uint64_t value = operation.operands[i];
      while (row[i].kind == OperandKind::kType && value >= kExtents[version - 1].types) ++version;
      while (NamesScene(row[i]) && value >= kExtents[version - 1].scenes) ++version;
    }
  }
  return version;
}

bool FitsInBytes(const Program& program) {
  return Decode(Encode(program)).operations == program.operations;
}

}  // namespace Models
