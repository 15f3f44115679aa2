#include "allocator/BaseAllocator.h"

#include "allocator/SystemHeap.h"

namespace Memory {

void* BaseAllocator::TryAlloc(std::size_t size, std::size_t alignment) noexcept {
  void* block = AllocatorDetail::SystemAlloc(size, alignment);
  if (AllocatorDetail::IsHooked()) AllocatorDetail::NotifyAlloc(block, size, alignment);
  return block;
}

void* BaseAllocator::AllocSlowly(std::size_t size, std::size_t alignment) {
  return AllocatorDetail::AllocOrFail(size, [=] { return TryAlloc(size, alignment); });
}

}  // namespace Memory
