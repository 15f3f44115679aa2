#pragma once

#include <cstddef>
#include <cstdio>

namespace Memory {

// Sees every manual allocation and release. Calls come one at a time, whatever the thread, so a
// hook needs no lock. A hook may allocate; it is not told of that.
class AllocationHook {
 public:
  virtual ~AllocationHook() = default;
  virtual void OnAlloc(const void* block, std::size_t size, std::size_t alignment) noexcept = 0;
  virtual void OnRelease(const void* block) noexcept = 0;
};

// Returns the previous hook, which no other thread is then inside. Null removes the hook.
AllocationHook* SetAllocationHook(AllocationHook* hook) noexcept;

class ScopedAllocationHook {
 public:
  explicit ScopedAllocationHook(AllocationHook& hook) : previous_(SetAllocationHook(&hook)) {}
  ScopedAllocationHook(const ScopedAllocationHook&) = delete;
  ScopedAllocationHook& operator=(const ScopedAllocationHook&) = delete;
  ~ScopedAllocationHook() { SetAllocationHook(previous_); }

 private:
  AllocationHook* previous_;
};

struct AllocationCounts {
  std::size_t allocations = 0;
  std::size_t releases = 0;
  std::size_t allocated_bytes = 0;

  bool operator==(const AllocationCounts&) const = default;
};

class AllocationCounter final : public AllocationHook {
 public:
  // Safe while other threads allocate.
  AllocationCounts GetCounts() const noexcept;

  void OnAlloc(const void* block, std::size_t size, std::size_t alignment) noexcept override;
  void OnRelease(const void* block) noexcept override;

 private:
  AllocationCounts counts_;
};

// Writes "alloc ADDRESS size=N align=N" and "release ADDRESS" lines.
class AllocationLogger final : public AllocationHook {
 public:
  explicit AllocationLogger(std::FILE* file = stderr) : file_(file) {}

  void OnAlloc(const void* block, std::size_t size, std::size_t alignment) noexcept override;
  void OnRelease(const void* block) noexcept override;

 private:
  std::FILE* file_;
};

}  // namespace Memory
