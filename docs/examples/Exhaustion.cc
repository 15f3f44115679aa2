#include <cstdio>
#include <new>

#include "memory/Memory.h"

Memory::ObjectPtr<char[]> MakeBuffer(std::size_t size) {
  try {
    return Memory::MakeArray<char>(size);
  } catch (const std::bad_alloc&) {
    Memory::Collect();
    return Memory::MakeArray<char>(size);
  }
}

int main() {
  const Memory::ScopedHeap heap({.heap_limit = 16 << 20});
  std::size_t megabytes = 0;
  while (megabytes < 100) megabytes += MakeBuffer(1 << 20).size() >> 20;
  std::printf("%zu MB\n", megabytes);  // Prints: 100 MB
}
