#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace AllocatorModel {

// Stored inputs depend on these values: only ever add to the end.
enum class Opcode : std::uint8_t {
  // On the public interface, used rightly.
  kCreate,
  kDestroy,
  kToggleHook,
  // On a heap with canaries, used rightly or not.
  kAlloc,
  kRelease,
  kReleaseSized,
  kReleaseAt,
  kCheckObject,
  kFlipByte,
  kRepair,
  kVerify,
  kEmptyQuarantine,
  kSetQuarantineLimit,
};
inline constexpr int kOpcodeCount = static_cast<int>(Opcode::kSetQuarantineLimit) + 1;

// How kCreate makes its object. Likewise only ever added to.
enum class Route : std::uint8_t {
  kPlain,
  kOverAligned,
  kSecondBase,
  kVirtualBase,
  kThrowing,
  kClassNew,
  kClassNewAligned,
  kClassArray,
  kClassArrayAligned,
  kClassArrayThrowing,
  kRaw,
  kBase,
  kVector,
  kTooLarge,
};
inline constexpr int kRouteCount = static_cast<int>(Route::kTooLarge) + 1;

inline constexpr std::size_t kSlotCount = 16;

// Four bytes in an input. The opcode says which reading of `a` and `b` applies.
struct Operation {
  Opcode opcode;
  std::uint8_t slot;
  std::uint8_t a;
  std::uint8_t b;

  std::size_t Size() const { return a < 240 ? a : (a - 239U) * 1000; }
  std::size_t Alignment() const { return std::size_t{1} << (b / 16 % 13); }
  std::size_t ElementCount() const { return a % 5; }
  std::size_t QuarantineLimit() const { return std::size_t{a} << (b % 8); }
  Route GetRoute() const { return static_cast<Route>(b % 16); }
  bool IsTyped() const { return b % 2 == 1; }

  // A place within a block or its canaries, measured from one of the two edges of the block.
  std::ptrdiff_t Offset(std::size_t front_bytes, std::size_t size, std::size_t back_bytes) const;

  // A size to claim for a block: usually the right one.
  std::size_t ClaimedSize(std::size_t size) const { return a % 4 == 3 ? b : size; }

  bool operator==(const Operation&) const = default;
};

using Program = std::vector<Operation>;

// Any bytes are a program: unassigned opcodes and routes, and a partial operation, are skipped.
Program Decode(std::span<const std::uint8_t> bytes);
std::vector<std::uint8_t> Encode(const Program& program);

// One numbered line an operation, for people.
std::string ToText(const Program& program);

}  // namespace AllocatorModel
