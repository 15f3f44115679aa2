// Linking this file replaces every form of the global operator new and operator delete. None is
// left to its default, since a sanitizer's defaults do not forward to the basic forms.

#include <cstddef>
#include <new>

#include "allocator/New.h"

#define MEMORY_REPLACE_OPERATORS(NEW, DELETE)                                              \
  void* operator NEW(std::size_t size) { return xxalloc(size); }                           \
  void* operator NEW(std::size_t size, std::align_val_t alignment) {                       \
    return xxalloc(size, static_cast<std::size_t>(alignment));                             \
  }                                                                                        \
  void* operator NEW(std::size_t size, const std::nothrow_t&) noexcept {                   \
    return Memory::DefaultAllocator::TryAlloc(size);                                       \
  }                                                                                        \
  void* operator NEW(std::size_t size, std::align_val_t alignment,                         \
                     const std::nothrow_t&) noexcept {                                     \
    return Memory::DefaultAllocator::TryAlloc(size, static_cast<std::size_t>(alignment));  \
  }                                                                                        \
  void operator DELETE(void* block) noexcept { xxrelease(block); }                         \
  void operator DELETE(void* block, std::size_t size) noexcept { xxrelease(block, size); } \
  void operator DELETE(void* block, std::align_val_t) noexcept { xxrelease(block); }       \
  void operator DELETE(void* block, std::size_t size, std::align_val_t) noexcept {         \
    xxrelease(block, size);                                                                \
  }                                                                                        \
  void operator DELETE(void* block, const std::nothrow_t&) noexcept { xxrelease(block); }  \
  void operator DELETE(void* block, std::align_val_t, const std::nothrow_t&) noexcept {    \
    xxrelease(block);                                                                      \
  }

MEMORY_REPLACE_OPERATORS(new, delete)
MEMORY_REPLACE_OPERATORS(new[], delete[])
