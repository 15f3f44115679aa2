#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "allocator/AllocationHook.h"
#include "models/allocator/Checker.h"
#include "models/allocator/ObjectModel.h"
#include "models/allocator/Routes.h"

namespace AllocatorModel {

// Makes and destroys real objects through the public interface, watching through the hook.
class ObjectHarness final : private Memory::AllocationHook {
 public:
  explicit ObjectHarness(Checker& checker) : checker_(checker) {}

  void Apply(const Operation& op);
  void Finish();

 private:
  struct Held {
    Created real;
    Creation model;
    std::uint8_t filler;
    const void* block;  // Null if the hook did not see it made.
  };

  void OnAlloc(const void* block, std::size_t size, std::size_t alignment) noexcept override;
  void OnRelease(const void* block) noexcept override;

  void Fill(std::optional<Held>& slot, const Operation& op);
  void Destroy(std::optional<Held>& slot);
  void BeginStep();
  void CompareStep(const Creation& begun, const Creation& ended);

  Checker& checker_;
  std::array<std::optional<Held>, kSlotCount> slots_;
  std::vector<std::span<const std::uint8_t>> allocated_;
  std::vector<const void*> released_;
  bool hooked_ = true;
  Memory::ScopedAllocationHook hook_{*this};
};

}  // namespace AllocatorModel
