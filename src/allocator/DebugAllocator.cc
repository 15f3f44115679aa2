#include "allocator/DebugAllocator.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "allocator/GuardedHeap.h"
#include "allocator/SystemHeap.h"

namespace Memory {
namespace {

using AllocatorDetail::GuardedHeap;
using AllocatorDetail::Misuse;

constinit std::atomic<LeakPolicy> leak_policy = LeakPolicy::kReport;

// Built on first use and never destroyed, so it serves before main and after it.
GuardedHeap& Heap() {
  alignas(GuardedHeap) static std::byte storage[sizeof(GuardedHeap)];
  static auto* const heap = ::new (storage) GuardedHeap;
  return *heap;
}

void StopOn(const std::optional<Misuse>& misuse) {
  if (!misuse) return;
  AllocatorDetail::Print(*misuse, stderr);
  std::abort();
}

// The lowest priority open to programs runs last, after static destructors and atexit functions.
[[gnu::destructor(101)]] void CheckAtExit() {
  DebugAllocator::Verify();
  const LeakPolicy policy = leak_policy;
  if (policy == LeakPolicy::kIgnore) return;
  if (DebugAllocator::ReportLeaks() != 0 && policy == LeakPolicy::kAbort) {
    std::fflush(nullptr);  // The exit that would have done this is cut short.
    std::abort();
  }
}

}  // namespace

bool DebugAllocator::UsesCanaries() noexcept {
  return !AllocatorDetail::IsAddressSanitizerLinked();
}

void* DebugAllocator::TryAlloc(std::size_t size, std::size_t alignment, const char* type) noexcept {
  if (!UsesCanaries()) return BaseAllocator::TryAlloc(size, alignment);
  if (!AllocatorDetail::IsServable(size, alignment)) return nullptr;
  void* block = Heap().Alloc(size, alignment, type);
  if (block == nullptr) {
    StopOn(Heap().EmptyQuarantine());
    block = Heap().Alloc(size, alignment, type);
  }
  if (AllocatorDetail::IsHooked()) AllocatorDetail::NotifyAlloc(block, size, alignment);
  return block;
}

void* DebugAllocator::Alloc(std::size_t size, std::size_t alignment, const char* type) {
  return AllocatorDetail::AllocOrFail(size, [=] { return TryAlloc(size, alignment, type); });
}

void DebugAllocator::Release(void* block, std::size_t size) noexcept {
  if (!UsesCanaries()) return BaseAllocator::Release(block);
  // The hook comes first: afterwards another thread might be given the address.
  if (AllocatorDetail::IsHooked()) AllocatorDetail::NotifyRelease(block);
  StopOn(Heap().Release(block, size));
}

void DebugAllocator::CheckObject(const void* object, std::size_t size) noexcept {
  if (UsesCanaries()) StopOn(Heap().CheckObject(object, size));
}

void DebugAllocator::Verify() noexcept { StopOn(Heap().Verify()); }

std::size_t DebugAllocator::ReportLeaks() noexcept {
  const GuardedHeap::Leaks leaks = Heap().GetLeaks();
  if (leaks.stats.live_blocks == 0) return 0;
  for (const AllocatorDetail::BlockInfo& block : leaks.oldest) {
    if (block.address != nullptr) AllocatorDetail::Print({Misuse::Kind::kLeak, block}, stderr);
  }
  std::fprintf(stderr, "Memory: leaked in all: %zu bytes in %zu allocation(s).\n",
               leaks.stats.live_bytes, leaks.stats.live_blocks);
  return leaks.stats.live_blocks;
}

void DebugAllocator::SetLeakPolicy(LeakPolicy policy) noexcept { leak_policy = policy; }

void DebugAllocator::SetQuarantineLimit(std::size_t bytes) noexcept {
  Heap().SetQuarantineLimit(bytes);
}

DebugAllocatorStats DebugAllocator::GetStats() noexcept { return Heap().GetStats(); }

}  // namespace Memory
