#pragma once

#include <cstddef>
#include <new>

#include "allocator/New.h"

// In a public section of a class, `MEMORY_CLASS_ALLOCATOR;` routes `new` and `delete` of it, of its
// arrays and of its derived classes through xxalloc and xxrelease.
#define MEMORY_CLASS_ALLOCATOR                     \
  MEMORY_INTERNAL_CLASS_OPERATORS(new, delete)     \
  MEMORY_INTERNAL_CLASS_OPERATORS(new[], delete[]) \
  static_assert(true)

// A class's operators hide all the global ones, so the nothrow and placement forms are here too.
// There is no plain unsized delete: the language would prefer it, and the size would go unchecked.
// The aligned one must exist, or g++ leaks the block when a constructor throws.
#define MEMORY_INTERNAL_CLASS_OPERATORS(NEW, DELETE)                                           \
  static void* operator NEW(std::size_t memory_size) { return xxalloc(memory_size); }          \
  static void* operator NEW(std::size_t memory_size, std::align_val_t memory_alignment) {      \
    return xxalloc(memory_size, static_cast<std::size_t>(memory_alignment));                   \
  }                                                                                            \
  static void* operator NEW(std::size_t memory_size, const std::nothrow_t&) noexcept {         \
    return ::Memory::DefaultAllocator::TryAlloc(memory_size);                                  \
  }                                                                                            \
  static void* operator NEW(std::size_t memory_size, std::align_val_t memory_alignment,        \
                            const std::nothrow_t&) noexcept {                                  \
    return ::Memory::DefaultAllocator::TryAlloc(memory_size,                                   \
                                                static_cast<std::size_t>(memory_alignment));   \
  }                                                                                            \
  static void* operator NEW(std::size_t, void* memory_place) noexcept { return memory_place; } \
  static void operator DELETE(void* memory_block, std::size_t memory_size) noexcept {          \
    xxrelease(memory_block, memory_size);                                                      \
  }                                                                                            \
  static void operator DELETE(void* memory_block, std::align_val_t) noexcept {                 \
    xxrelease(memory_block);                                                                   \
  }                                                                                            \
  static void operator DELETE(void* memory_block, std::size_t memory_size,                     \
                              std::align_val_t) noexcept {                                     \
    xxrelease(memory_block, memory_size);                                                      \
  }                                                                                            \
  static void operator DELETE(void* memory_block, const std::nothrow_t&) noexcept {            \
    xxrelease(memory_block);                                                                   \
  }                                                                                            \
  static void operator DELETE(void* memory_block, std::align_val_t,                            \
                              const std::nothrow_t&) noexcept {                                \
    xxrelease(memory_block);                                                                   \
  }                                                                                            \
  static void operator DELETE(void*, void*) noexcept {}
