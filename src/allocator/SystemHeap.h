#pragma once

#include <cstddef>
#include <new>

namespace Memory::AllocatorDetail {

// A block for std::free, or null. Stops the program if `alignment` is not a power of two.
void* SystemAlloc(std::size_t size, std::size_t alignment) noexcept;

// Whether a request is within the size limit. Stops the program on a bad alignment.
bool IsServable(std::size_t size, std::size_t alignment) noexcept;

// Throws std::bad_alloc, or stops the program where exceptions are off.
[[noreturn]] void FailAllocation(std::size_t size);

// The protocol of operator new: the new-handler may free some memory for another attempt.
template <typename Attempt>
void* AllocOrFail(std::size_t size, Attempt attempt) {
  while (true) {
    if (void* block = attempt()) return block;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) FailAllocation(size);
    handler();
  }
}

// Asked at run time, so that a prebuilt library and every file of a program agree.
bool IsAddressSanitizerLinked() noexcept;

}  // namespace Memory::AllocatorDetail
