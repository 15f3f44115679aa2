#pragma once

// Programs as bytes, for fuzzers:
//
//   [F8 'G' 'C' version]  [one byte for each heap setting]  { opcode  operands... }
//
// An operand is one byte, reduced into its range, or eight little-endian bytes for a word. Missing
// bytes read as 0. An input is read with the tables of the version that it names, and as version 1
// if it names none, so new opcodes, types, scenes and settings never change what a stored input
// means.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "models/program/Operations.h"
#include "models/program/Program.h"

namespace Models {

// Decoding ignores what follows this many operations.
inline constexpr size_t kMaxDecodedOperations = 4096;

// Every byte string is a valid program. The second form reuses the program's storage.
Program Decode(std::span<const uint8_t> bytes);
void Decode(std::span<const uint8_t> bytes, Program& program);

// Decode(Encode(p)) == p if FitsInBytes(p), provenance aside. Larger operands are clamped.
std::vector<uint8_t> Encode(const Program& program);
bool FitsInBytes(const Program& program);

// The first version that has all of a valid program's operations, types, scenes and settings.
unsigned OldestVersionFor(const Program& program);

// Whether the bytes begin as Encode's do. No UTF-8 text does.
bool HasBytesHeader(std::span<const uint8_t> bytes);

// What one byte means. A uniform byte gives the intended mix, so generators can draw through these.
Opcode OpcodeFromByte(uint8_t byte, unsigned version = kVersion);
uint64_t OperandFromByte(const OperandInfo& operand, uint8_t byte, unsigned version = kVersion);

}  // namespace Models
