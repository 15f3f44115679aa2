#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>

namespace Memory::AllocatorDetail {

struct BlockInfo {
  const void* address = nullptr;
  std::size_t size = 0;
  std::uint64_t number = 0;    // Allocations are numbered from 1.
  const char* type = nullptr;  // A TypeLabel, or null for raw bytes.
};

struct Misuse {
  enum class Kind {
    kOverrun,
    kUnderrun,
    kWriteAfterFree,
    kDoubleFree,
    kForeignPointer,
    kInteriorPointer,
    kWrongSize,
    kLeak,
  };

  Kind kind;
  BlockInfo block;
  // The offset of the damaged byte or of the interior pointer; or the wrong size.
  std::ptrdiff_t detail = 0;
};

// Writes one line that names the cause. It does not call operator new.
void Print(const Misuse& misuse, std::FILE* file);

}  // namespace Memory::AllocatorDetail
