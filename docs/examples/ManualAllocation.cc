#include <iostream>
#include <memory>
#include <vector>

#include "memory/Memory.h"  // Or "allocator/Allocator.h" (//src/allocator), without the collector.

struct Knight {
  explicit Knight(int hp) : hp(hp) {}
  int hp;
};

struct Bullet {
  MEMORY_CLASS_ALLOCATOR;  // `new Bullet` and `new Bullet[n]` now use xxalloc.
};

void RunFrame() {
  Knight* knight = Memory::xnew<Knight>(100);
  Memory::xdelete(knight);

  void* page = xxalloc(4096, 4096);  // Size, and optionally alignment.
  xxrelease(page);

  std::vector<int, Memory::StlAllocator<int>> scores;
  std::unique_ptr<Knight, Memory::XDeleter> owner(Memory::xnew<Knight>(80));

  scores.push_back(owner->hp);
  const auto bullet = std::make_unique<Bullet>();
}

int main() {
  Memory::AllocationCounter counter;  // Or Memory::AllocationLogger logger(stderr);
  {
    Memory::ScopedAllocationHook hook(counter);
    RunFrame();
  }
  std::size_t made = counter.GetCounts().allocations;  // Also releases and allocated_bytes.

  std::cout << made << '\n';  // Prints: 5
}
