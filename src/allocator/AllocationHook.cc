#include "allocator/AllocationHook.h"

#include <mutex>
#include <type_traits>

#include "allocator/BaseAllocator.h"

namespace Memory {
namespace {

static_assert(std::is_trivially_destructible_v<std::mutex>, "The lock is used after main.");
constinit std::mutex hook_mutex;
constinit thread_local bool holds_hook_mutex = false;

// Re-entrant, because a hook may call back into this file.
class HookLock {
 public:
  HookLock() : nested_(holds_hook_mutex) {
    if (!nested_) hook_mutex.lock();
    holds_hook_mutex = true;
  }
  HookLock(const HookLock&) = delete;
  HookLock& operator=(const HookLock&) = delete;
  ~HookLock() {
    holds_hook_mutex = nested_;
    if (!nested_) hook_mutex.unlock();
  }

  AllocationHook* HookToCall() const {
    return nested_ ? nullptr : AllocatorDetail::allocation_hook;
  }

 private:
  bool nested_;
};

}  // namespace

constinit AllocationHook* AllocatorDetail::allocation_hook = nullptr;

void AllocatorDetail::NotifyAlloc(const void* block, std::size_t size,
                                  std::size_t alignment) noexcept {
  if (block == nullptr) return;
  const HookLock lock;
  if (AllocationHook* hook = lock.HookToCall()) hook->OnAlloc(block, size, alignment);
}

void AllocatorDetail::NotifyRelease(const void* block) noexcept {
  if (block == nullptr) return;
  const HookLock lock;
  if (AllocationHook* hook = lock.HookToCall()) hook->OnRelease(block);
}

AllocationHook* SetAllocationHook(AllocationHook* hook) noexcept {
  const HookLock lock;
  return __atomic_exchange_n(&AllocatorDetail::allocation_hook, hook, __ATOMIC_RELAXED);
}

AllocationCounts AllocationCounter::GetCounts() const noexcept {
  const HookLock lock;
  return counts_;
}

void AllocationCounter::OnAlloc(const void*, std::size_t size, std::size_t) noexcept {
  ++counts_.allocations;
  counts_.allocated_bytes += size;
}

void AllocationCounter::OnRelease(const void*) noexcept { ++counts_.releases; }

void AllocationLogger::OnAlloc(const void* block, std::size_t size,
                               std::size_t alignment) noexcept {
  std::fprintf(file_, "alloc %p size=%zu align=%zu\n", block, size, alignment);
}

void AllocationLogger::OnRelease(const void* block) noexcept {
  std::fprintf(file_, "release %p\n", block);
}

}  // namespace Memory
