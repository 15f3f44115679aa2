#include "models/allocator/GuardModel.h"

#include <algorithm>

namespace AllocatorModel {

Verdict GuardModel::Block::Damage() const {
  for (const std::ptrdiff_t offset : flipped) {
    if (state == State::kQuarantined) return {"write-after-free", number, offset};
    if (offset < 0) return {"underrun", number, offset};
    if (offset >= End()) return {"overrun", number, offset};
  }
  return {};
}

Verdict GuardModel::Block::JudgePointer(std::ptrdiff_t offset, bool may_be_interior,
                                        std::optional<std::size_t> claimed) const {
  if (offset < 0 || offset > End()) return {"foreign-pointer"};
  if (state != State::kLive) return {"double-free", number};
  if (offset != 0 && !may_be_interior) return {"interior-pointer", number, offset};
  if (claimed && *claimed != size)
    return {"wrong-size", number, static_cast<std::ptrdiff_t>(*claimed)};
  return {};
}

GuardModel::Block& GuardModel::Alloc(std::size_t size, std::size_t alignment, bool typed) {
  blocks.push_back({blocks.size() + 1, size, std::max(kCanaryBytes, alignment), typed});
  return blocks.back();
}

Verdict GuardModel::Release(Block& block, std::ptrdiff_t offset,
                            std::optional<std::size_t> claimed) {
  if (const Verdict verdict = block.JudgePointer(offset, false, claimed)) return verdict;
  if (const Verdict verdict = block.Damage()) return verdict;
  block.state = State::kQuarantined;
  block.flipped.clear();
  quarantine.push_back(&block);
  return Evict(quarantine_limit, 1);
}

Verdict GuardModel::CheckObject(const Block& block, std::ptrdiff_t offset,
                                std::optional<std::size_t> claimed) {
  return block.JudgePointer(offset, !claimed, block.typed ? claimed : std::nullopt);
}

Verdict GuardModel::Verify() const {
  for (const Block& block : blocks) {
    if (const Verdict verdict = block.Damage()) return verdict;
  }
  return {};
}

Verdict GuardModel::Evict(std::size_t byte_limit, std::size_t blocks_to_keep) {
  while (quarantine.size() > blocks_to_keep && QuarantinedBytes() > byte_limit) {
    if (const Verdict verdict = quarantine.front()->Damage()) return verdict;
    quarantine.front()->state = State::kGone;
    quarantine.pop_front();
  }
  return {};
}

std::size_t GuardModel::QuarantinedBytes() const {
  std::size_t bytes = 0;
  for (const Block* block : quarantine) bytes += block->front_bytes + block->size + kCanaryBytes;
  return bytes;
}

std::vector<const GuardModel::Block*> GuardModel::LiveBlocks() const {
  std::vector<const Block*> live;
  for (const Block& block : blocks) {
    if (block.state == State::kLive) live.push_back(&block);
  }
  return live;
}

}  // namespace AllocatorModel
