#pragma once

#include <cstddef>

#include "allocator/BaseAllocator.h"

namespace Memory {

struct DebugAllocatorStats {
  std::size_t live_blocks = 0;
  std::size_t live_bytes = 0;
  std::size_t quarantined_blocks = 0;
  std::size_t quarantined_bytes = 0;  // With their canaries.

  bool operator==(const DebugAllocatorStats&) const = default;
};

// What happens to blocks that are still live once static destructors have run.
enum class LeakPolicy {
  kIgnore,
  kReport,  // The default, since objects that live until exit may rightly own blocks.
  kAbort,
};

// BaseAllocator's interface, with canaries and a quarantine: misuse stops the program with a
// message. In a program that has AddressSanitizer it passes every call to BaseAllocator instead,
// so that the sanitizer sees each block's true bounds and lifetime.
class DebugAllocator {
 public:
  // `type` names the block in messages and must outlive it.
  [[nodiscard]] static void* Alloc(std::size_t size, std::size_t alignment = kDefaultAlignment,
                                   const char* type = nullptr);
  [[nodiscard]] static void* TryAlloc(std::size_t size, std::size_t alignment = kDefaultAlignment,
                                      const char* type = nullptr) noexcept;
  static void Release(void* block, std::size_t size = kUnknownSize) noexcept;

  // Stops the program unless a destructor may run on `object`. With kUnknownSize it may be
  // anywhere in a live block, as a polymorphic base is; otherwise it must be the whole object.
  static void CheckObject(const void* object, std::size_t size) noexcept;

  // Checks every canary and every quarantined byte now.
  static void Verify() noexcept;

  // Lists the oldest live blocks on stderr. Returns how many are live.
  static std::size_t ReportLeaks() noexcept;

  static void SetLeakPolicy(LeakPolicy policy) noexcept;
  static void SetQuarantineLimit(std::size_t bytes) noexcept;
  static DebugAllocatorStats GetStats() noexcept;

  // False when AddressSanitizer does the checking; the statistics then stay at zero.
  static bool UsesCanaries() noexcept;
};

}  // namespace Memory
