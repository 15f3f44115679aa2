#include "models/allocator/Program.h"

#include <fmt/core.h>

#include <array>

namespace AllocatorModel {
namespace {

constexpr std::size_t kOperationBytes = 4;
constexpr int kOpcodeSpace = 32;

constexpr std::array<const char*, kRouteCount> kRouteNames = {"plain",
                                                              "over-aligned",
                                                              "second-base",
                                                              "virtual-base",
                                                              "throwing",
                                                              "class-new",
                                                              "class-new-aligned",
                                                              "class-array",
                                                              "class-array-aligned",
                                                              "class-array-throwing",
                                                              "raw",
                                                              "base",
                                                              "vector",
                                                              "too-large"};

std::string Place(const Operation& op) {
  constexpr std::array kEdges = {"start+", "start-1-", "end+", "end-1-"};
  return fmt::format("g{} at={}{}", op.slot, kEdges[op.a % 4], op.b);
}

std::string Claim(const Operation& op) { return op.a % 4 == 3 ? std::to_string(op.b) : "right"; }

std::string ToText(const Operation& op) {
  switch (op.opcode) {
    case Opcode::kCreate:
      return fmt::format("create o{} {} size={} count={} align={}", op.slot,
                         kRouteNames[static_cast<int>(op.GetRoute())], op.Size(), op.ElementCount(),
                         op.Alignment());
    case Opcode::kDestroy:
      return fmt::format("destroy o{}", op.slot);
    case Opcode::kToggleHook:
      return "toggle-hook";
    case Opcode::kAlloc:
      return fmt::format("alloc g{} size={} align={} {}", op.slot, op.Size(), op.Alignment(),
                         op.IsTyped() ? "typed" : "raw");
    case Opcode::kRelease:
      return fmt::format("release g{}", op.slot);
    case Opcode::kReleaseSized:
      return fmt::format("release g{} size={}", op.slot, Claim(op));
    case Opcode::kReleaseAt:
      return "release " + Place(op);
    case Opcode::kCheckObject:
      return fmt::format("check-object {} size={}", Place(op), Claim(op));
    case Opcode::kFlipByte:
      return "flip-byte " + Place(op);
    case Opcode::kRepair:
      return "repair";
    case Opcode::kVerify:
      return "verify";
    case Opcode::kEmptyQuarantine:
      return "empty-quarantine";
    case Opcode::kSetQuarantineLimit:
      return fmt::format("set-quarantine-limit {}", op.QuarantineLimit());
  }
  return {};
}

}  // namespace

std::ptrdiff_t Operation::Offset(std::size_t front_bytes, std::size_t size,
                                 std::size_t back_bytes) const {
  const auto end = static_cast<std::ptrdiff_t>(size);
  const auto within = [&](std::size_t span) { return static_cast<std::ptrdiff_t>(b % span); };
  switch (a % 4) {
    case 0:
      return within(size + 1);
    case 1:
      return -1 - within(front_bytes);
    case 2:
      return end + within(back_bytes);
    default:
      return end - 1 - within(size + 1);
  }
}

Program Decode(std::span<const std::uint8_t> bytes) {
  Program program;
  for (; bytes.size() >= kOperationBytes; bytes = bytes.subspan(kOperationBytes)) {
    const int opcode = bytes[0] % kOpcodeSpace;
    if (opcode >= kOpcodeCount) continue;
    const Operation op{static_cast<Opcode>(opcode),
                       static_cast<std::uint8_t>(bytes[1] % kSlotCount), bytes[2], bytes[3]};
    if (op.opcode == Opcode::kCreate && static_cast<int>(op.GetRoute()) >= kRouteCount) continue;
    program.push_back(op);
  }
  return program;
}

std::vector<std::uint8_t> Encode(const Program& program) {
  std::vector<std::uint8_t> bytes;
  for (const Operation& op : program) {
    bytes.insert(bytes.end(), {static_cast<std::uint8_t>(op.opcode), op.slot, op.a, op.b});
  }
  return bytes;
}

std::string ToText(const Program& program) {
  std::string text;
  for (std::size_t index = 0; index < program.size(); ++index) {
    text += fmt::format("{:4}  {}\n", index, ToText(program[index]));
  }
  return text;
}

}  // namespace AllocatorModel
