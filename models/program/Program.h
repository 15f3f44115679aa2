#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "models/program/Vocabulary.h"

namespace Models {

// The newest version of the language, for text and bytes alike.
inline constexpr unsigned kVersion = 5;

// Only ever appended to. Operations.cc gives each one's operands; docs/traces.md its meaning.
enum class Opcode : uint8_t {
  kNew,
  kStore,
  kLoad,
  kClear,
  kCopy,
  kDrop,
  kCollect,
  kStart,
  kStep,
  kUntil,
  kFrame,
  kInsert,
  kErase,
  kResize,
  kTransfer,
  kClone,
  kPoint,
  kBorrow,
  kPut,
  kTake,
  kJunk,
  kWrite,
  kCompare,
  kCast,
  kExpire,
  kActor,
  kArray,
  kFit,
  kOversize,
  kChain,
  kFan,
  kFill,
  kRoots,
  kLimit,
  kFail,
  kStress,
  kExternal,
  // Version 2.
  kCensus,
  kNest,
  kScene,
  kYoung,
  kThread,
  kJoin,
  kLeave,
  kBlock,
  kWake,
  kSafepoint,
  kLate,
  kMeanwhile,
  kOutside,
  kPark,
  kResume,
  // Version 5.
  kKeep,
  kPeek,
  kPoke,
  kHand,
  kTrade,
  kLend,
  kSteal,
  kWill,
  kJump,
  kAbroad,
};
inline constexpr size_t kOpcodes = static_cast<size_t>(Opcode::kAbroad) + 1;

constexpr bool IsAboutThreads(Opcode code) {
  return code >= Opcode::kThread && code <= Opcode::kResume;
}

// Operands in the order of the operation's table row. Those beyond the row are 0.
inline constexpr size_t kMaxOperands = 8;
using Operands = std::array<uint64_t, kMaxOperands>;

struct Operation {
  Opcode code = Opcode::kNew;
  Operands operands = {};

  bool operator==(const Operation&) const = default;
};

// Indices into Program::heap.
enum HeapSetting : uint8_t {
  kPoolSetting,
  kWorklist,
  kSlice,
  kAddresses,
  kPages,
  kRescan,
  kEpoch,
  kSerial
};

// What a saved trace says about the run that it came from. Bytes do not hold it.
struct Provenance {
  std::string build;       // Such as "checked"; empty if not recorded.
  std::string oracle;      // One word: an oracle's name, or another kind of failure.
  std::string difference;  // One line.

  bool operator==(const Provenance&) const = default;
};

struct Program {
  Operands heap = {};  // Described by HeapSettings().
  std::vector<Operation> operations;
  Provenance provenance;

  bool operator==(const Program&) const = default;
};

}  // namespace Models
