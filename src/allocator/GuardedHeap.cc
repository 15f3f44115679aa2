#include "allocator/GuardedHeap.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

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

void GuardedHeap::Free(Block& block) {
  std::free(block.start - block.front_bytes);
  std::free(&block);
}

GuardedHeap::~GuardedHeap() { ForEachBlock(Free); }

void* GuardedHeap::Alloc(std::size_t size, std::size_t alignment, const char* type) {
  if (!IsServable(size, alignment)) return nullptr;
  const std::size_t front_bytes = std::max(kGuardBytes, alignment);
  auto* memory = static_cast<std::byte*>(SystemAlloc(front_bytes + size + kGuardBytes, alignment));
  void* record = std::malloc(sizeof(Block));
  if (memory == nullptr || record == nullptr) {
    std::free(memory);
    std::free(record);
    return nullptr;
  }
  Block& block = *::new (record) Block{{memory + front_bytes, size}, front_bytes, 0, type};
  std::memset(memory, kCanaryByte, front_bytes);
  std::memset(block.start, kFreshByte, size);
  std::memset(block.start + size, kCanaryByte, kGuardBytes);

  const std::lock_guard lock(mutex_);
  block.number = ++allocations_;
  blocks_.Insert(block);
  ++stats_.live_blocks;
  stats_.live_bytes += size;
  return block.start;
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
  Block* block = FindHolder(address);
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
    Block& block = *oldest_released_;
    if (auto damage = block.FindDamage()) return damage;
    oldest_released_ = block.next_in_quarantine;
    --stats_.quarantined_blocks;
    stats_.quarantined_bytes -= block.Footprint();
    blocks_.Erase(block);
    Free(block);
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
  ForEachBlock([&](const Block& block) {
    if (oldest && oldest->block.number < block.number) return;
    if (auto damage = block.FindDamage()) oldest = damage;
  });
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
  ForEachBlock([&](const Block& block) {
    if (block.released) return;
    // An insertion sort, in which number 0 is a vacant place.
    BlockInfo carried = block.Info();
    for (BlockInfo& place : leaks.oldest) {
      if (carried.number == 0) break;
      if (place.number == 0 || carried.number < place.number) std::swap(place, carried);
    }
  });
  return leaks;
}

}  // namespace Memory::AllocatorDetail
