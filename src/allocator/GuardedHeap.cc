#include "allocator/GuardedHeap.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "allocator/SystemHeap.h"

namespace Memory::AllocatorDetail {
namespace {

// Eight of any of these make an address that faults, so a stale pointer member cannot be followed.
constexpr int kFreshByte = 0xCD;
constexpr int kReleasedByte = 0xDD;
constexpr int kCanaryByte = 0xFD;

const std::byte* FindOther(const std::byte* bytes, std::size_t count, int value) {
  const auto expected = static_cast<std::byte>(value);
  // A run equals itself shifted by one, which memcmp sees far faster than a loop does.
  if (count == 0 || (*bytes == expected && std::memcmp(bytes, bytes + 1, count - 1) == 0)) {
    return nullptr;
  }
  return std::find_if(bytes, bytes + count, [=](std::byte byte) { return byte != expected; });
}

}  // namespace

std::optional<Misuse> GuardedHeap::Block::FindDamage() const {
  const auto damage = [&](Misuse::Kind kind_if_live, const std::byte* byte) {
    return Misuse{released ? Misuse::Kind::kWriteAfterFree : kind_if_live, Info(), byte - start};
  };
  if (const std::byte* byte = FindOther(start - front_bytes, front_bytes, kCanaryByte)) {
    return damage(Misuse::Kind::kUnderrun, byte);
  }
  if (const std::byte* byte = released ? FindOther(start, size, kReleasedByte) : nullptr) {
    return damage(Misuse::Kind::kWriteAfterFree, byte);
  }
  if (const std::byte* byte = FindOther(start + size, kGuardBytes, kCanaryByte)) {
    return damage(Misuse::Kind::kOverrun, byte);
  }
  return std::nullopt;
}

GuardedHeap::~GuardedHeap() {
  for (const auto& [address, block] : blocks_) std::free(block.start - block.front_bytes);
}

void* GuardedHeap::Alloc(std::size_t size, std::size_t alignment, const char* type) {
  if (!IsServable(size, alignment)) return nullptr;
  Block block{nullptr, size, std::max(kGuardBytes, alignment), 0, type};
  auto* memory = static_cast<std::byte*>(SystemAlloc(block.Footprint(), alignment));
  void* node = std::malloc(kNodeBytes);
  if (memory == nullptr || node == nullptr) {
    std::free(memory);
    std::free(node);
    return nullptr;
  }
  block.start = memory + block.front_bytes;
  std::memset(memory, kCanaryByte, block.front_bytes);
  std::memset(block.start, kFreshByte, size);
  std::memset(block.start + size, kCanaryByte, kGuardBytes);

  const std::lock_guard lock(mutex_);
  block.number = ++allocations_;
  spare_node_ = node;
  blocks_.emplace(block.start, block);
  ++stats_.live_blocks;
  stats_.live_bytes += size;
  return block.start;
}

const GuardedHeap::Block* GuardedHeap::FindHolder(const void* address) const {
  const auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return nullptr;
  const Block& block = std::prev(after)->second;
  // The end counts: an empty block or an empty base is there.
  return std::less_equal<const void*>()(address, block.start + block.size) ? &block : nullptr;
}

std::optional<Misuse> GuardedHeap::CheckPointer(const Block* holder, const void* address,
                                                bool may_be_interior, std::size_t size) {
  if (holder == nullptr) return Misuse{Misuse::Kind::kForeignPointer, {.address = address}};
  if (holder->released) return Misuse{Misuse::Kind::kDoubleFree, holder->Info()};
  if (address != holder->start && !may_be_interior) {
    return Misuse{Misuse::Kind::kInteriorPointer, holder->Info(),
                  static_cast<const std::byte*>(address) - holder->start};
  }
  if (size != kUnknownSize && size != holder->size) {
    return Misuse{Misuse::Kind::kWrongSize, holder->Info(), static_cast<std::ptrdiff_t>(size)};
  }
  return std::nullopt;
}

std::optional<Misuse> GuardedHeap::CheckObject(const void* object, std::size_t size) const {
  const std::lock_guard lock(mutex_);
  const Block* holder = FindHolder(object);
  // An object built in raw bytes may have data after it.
  const bool is_typed = holder != nullptr && holder->type != nullptr;
  return CheckPointer(holder, object, size == kUnknownSize, is_typed ? size : kUnknownSize);
}

std::optional<Misuse> GuardedHeap::Release(void* address, std::size_t size) {
  if (address == nullptr) return std::nullopt;
  const std::lock_guard lock(mutex_);
  auto* block = const_cast<Block*>(FindHolder(address));
  if (auto misuse = CheckPointer(block, address, /*may_be_interior=*/false, size)) return misuse;
  if (auto damage = block->FindDamage()) return damage;

  std::memset(block->start, kReleasedByte, block->size);
  block->released = true;
  (oldest_released_ == nullptr ? oldest_released_ : newest_released_->next_in_quarantine) = block;
  newest_released_ = block;
  --stats_.live_blocks;
  stats_.live_bytes -= block->size;
  ++stats_.quarantined_blocks;
  stats_.quarantined_bytes += block->Footprint();
  return Evict(quarantine_limit_, /*blocks_to_keep=*/1);
}

std::optional<Misuse> GuardedHeap::Evict(std::size_t byte_limit, std::size_t blocks_to_keep) {
  while (stats_.quarantined_bytes > byte_limit && stats_.quarantined_blocks > blocks_to_keep) {
    const Block block = *oldest_released_;
    if (auto damage = block.FindDamage()) return damage;
    oldest_released_ = block.next_in_quarantine;
    --stats_.quarantined_blocks;
    stats_.quarantined_bytes -= block.Footprint();
    blocks_.erase(block.start);
    std::free(block.start - block.front_bytes);
  }
  return std::nullopt;
}

std::optional<Misuse> GuardedHeap::EmptyQuarantine() {
  const std::lock_guard lock(mutex_);
  return Evict(/*byte_limit=*/0, /*blocks_to_keep=*/0);
}

std::optional<Misuse> GuardedHeap::Verify() const {
  const std::lock_guard lock(mutex_);
  std::optional<Misuse> oldest;
  for (const auto& [address, block] : blocks_) {
    if (oldest && oldest->block.number < block.number) continue;
    if (auto damage = block.FindDamage()) oldest = damage;
  }
  return oldest;
}

void GuardedHeap::SetQuarantineLimit(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  quarantine_limit_ = bytes;
}

DebugAllocatorStats GuardedHeap::GetStats() const {
  const std::lock_guard lock(mutex_);
  return stats_;
}

GuardedHeap::Leaks GuardedHeap::GetLeaks() const {
  const std::lock_guard lock(mutex_);
  Leaks leaks{stats_, {}};
  for (const auto& [address, block] : blocks_) {
    if (block.released) continue;
    // An insertion sort, in which number 0 is a vacant place.
    BlockInfo carried = block.Info();
    for (BlockInfo& place : leaks.oldest) {
      if (carried.number == 0) break;
      if (place.number == 0 || carried.number < place.number) std::swap(place, carried);
    }
  }
  return leaks;
}

}  // namespace Memory::AllocatorDetail
