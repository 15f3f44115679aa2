#include "models/allocator/GuardHarness.h"

#include <algorithm>
#include <cstring>

namespace AllocatorModel {
namespace {

using Memory::AllocatorDetail::Misuse;

std::string_view Name(Misuse::Kind kind) {
  switch (kind) {
    case Misuse::Kind::kOverrun:
      return "overrun";
    case Misuse::Kind::kUnderrun:
      return "underrun";
    case Misuse::Kind::kWriteAfterFree:
      return "write-after-free";
    case Misuse::Kind::kDoubleFree:
      return "double-free";
    case Misuse::Kind::kForeignPointer:
      return "foreign-pointer";
    case Misuse::Kind::kInteriorPointer:
      return "interior-pointer";
    case Misuse::Kind::kWrongSize:
      return "wrong-size";
    case Misuse::Kind::kLeak:
      return "leak";
  }
  return "unknown";
}

// Runs through every value, the allocator's own patterns included.
std::uint8_t Filler(const GuardModel::Block& block) {
  return static_cast<std::uint8_t>(block.number + block.size);
}

}  // namespace

void GuardHarness::Apply(const Operation& op) {
  switch (op.opcode) {
    case Opcode::kAlloc:
      Alloc(op);
      break;
    case Opcode::kRepair:
      Repair();
      break;
    case Opcode::kVerify:
      Compare(heap_.Verify(), model_.Verify());
      break;
    case Opcode::kEmptyQuarantine:
      Compare(heap_.EmptyQuarantine(), model_.Evict(0, 0));
      break;
    case Opcode::kSetQuarantineLimit:
      heap_.SetQuarantineLimit(op.QuarantineLimit());
      model_.quarantine_limit = op.QuarantineLimit();
      break;
    default:
      // Nothing is promised about a block that has left quarantine: its address may be in use.
      if (Block* block = slots_[op.slot]; block && block->state != GuardModel::State::kGone) {
        ApplyToBlock(op, *block);
      } else {
        Compare(heap_.Release(nullptr, Memory::kUnknownSize), {});
      }
  }
  CompareAccounts();
}

void GuardHarness::Finish() {
  for (const Block* block : model_.LiveBlocks()) CompareContents(*block);
  Compare(heap_.Verify(), model_.Verify());
  Repair();
  for (Block& block : model_.blocks) {
    if (!checker_.failure && block.state == GuardModel::State::kLive)
      Release(block, 0, std::nullopt);
  }
  Compare(heap_.EmptyQuarantine(), model_.Evict(0, 0));
  CompareAccounts();
}

void GuardHarness::Alloc(const Operation& op) {
  void* address = heap_.Alloc(op.Size(), op.Alignment(), op.IsTyped() ? "Typed" : nullptr);
  checker_.Holds("allocator-block", "'the block is not null'", address != nullptr);
  if (address == nullptr) return;
  checker_.Equal<std::size_t>("allocator-alignment", "the misalignment",
                              reinterpret_cast<std::uintptr_t>(address) % op.Alignment(), 0);
  Block& block = model_.Alloc(op.Size(), op.Alignment(), op.IsTyped());
  addresses_.push_back(static_cast<std::uint8_t*>(address));
  slots_[op.slot] = &block;
  std::memset(address, Filler(block), block.size);
}

void GuardHarness::ApplyToBlock(const Operation& op, Block& block) {
  const std::ptrdiff_t offset = op.Offset(block.front_bytes, block.size, GuardModel::kCanaryBytes);
  const std::size_t claimed = op.ClaimedSize(block.size);
  const auto check_object = [&](std::ptrdiff_t at, std::optional<std::size_t> size) {
    Compare(heap_.CheckObject(Address(block) + at, size.value_or(Memory::kUnknownSize)),
            GuardModel::CheckObject(block, at, size));
  };
  if (op.opcode == Opcode::kRelease) Release(block, 0, std::nullopt);
  if (op.opcode == Opcode::kReleaseSized) Release(block, 0, claimed);
  if (op.opcode == Opcode::kReleaseAt) Release(block, offset, std::nullopt);
  if (op.opcode == Opcode::kFlipByte) Flip(block, offset);
  if (op.opcode == Opcode::kCheckObject) {
    check_object(0, claimed);
    check_object(offset, claimed);
    check_object(offset, std::nullopt);
  }
}

void GuardHarness::Release(Block& block, std::ptrdiff_t offset,
                           std::optional<std::size_t> claimed) {
  if (block.state == GuardModel::State::kLive) CompareContents(block);
  const std::size_t waiting = model_.quarantine.size();
  Compare(heap_.Release(Address(block) + offset, claimed.value_or(Memory::kUnknownSize)),
          model_.Release(block, offset, claimed));
  if (model_.quarantine.size() < waiting) checker_.reached.insert("eviction");
}

void GuardHarness::Flip(Block& block, std::ptrdiff_t offset) {
  Address(block)[offset] ^= 0xFF;
  if (block.flipped.erase(offset) == 0) block.flipped.insert(offset);
}

void GuardHarness::Repair() {
  for (Block& block : model_.blocks) {
    while (!block.flipped.empty()) Flip(block, *block.flipped.begin());
  }
}

void GuardHarness::Compare(const std::optional<Misuse>& real, const Verdict& model) {
  const Verdict said =
      real ? Verdict{Name(real->kind), real->block.number, real->detail} : Verdict{};
  checker_.Equal("allocator-diagnosis", "the misuse", said.misuse, model.misuse);
  checker_.Equal("allocator-diagnosis", "the block blamed", said.block, model.block);
  checker_.Equal("allocator-diagnosis", "the offset or size", said.detail, model.detail);
  checker_.reached.insert(model.misuse);
}

void GuardHarness::CompareContents(const Block& block) {
  std::vector<std::uint8_t> expected(block.size, Filler(block));
  for (const std::ptrdiff_t offset : block.flipped) {
    if (block.Holds(offset)) expected[offset] ^= 0xFF;
  }
  checker_.Holds("allocator-contents", "'the block holds what was written'",
                 std::equal(expected.begin(), expected.end(), Address(block)));
}

void GuardHarness::CompareAccounts() {
  const auto [stats, oldest] = heap_.GetLeaks();
  const std::vector<const Block*> live = model_.LiveBlocks();
  std::size_t live_bytes = 0;
  for (const Block* block : live) live_bytes += block->size;
  checker_.Equal("allocator-accounting", "live_blocks", stats.live_blocks, live.size());
  checker_.Equal("allocator-accounting", "live_bytes", stats.live_bytes, live_bytes);
  checker_.Equal("allocator-quarantine", "quarantined_blocks", stats.quarantined_blocks,
                 model_.quarantine.size());
  checker_.Equal("allocator-quarantine", "quarantined_bytes", stats.quarantined_bytes,
                 model_.QuarantinedBytes());
  for (std::size_t rank = 0; rank < oldest.size(); ++rank) {
    checker_.Equal<std::size_t>("allocator-leaks", "a listed leak", oldest[rank].number,
                                rank < live.size() ? live[rank]->number : 0);
  }
  if (live.size() > oldest.size()) checker_.reached.insert("more-leaks-than-are-listed");
}

}  // namespace AllocatorModel
