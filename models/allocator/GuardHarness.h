#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "allocator/GuardedHeap.h"
#include "models/allocator/Checker.h"
#include "models/allocator/GuardModel.h"
#include "models/allocator/Program.h"

namespace AllocatorModel {

// Uses and misuses a real heap with canaries, and compares all that it says with the model.
class GuardHarness {
 public:
  GuardHarness(Memory::AllocatorDetail::GuardedHeap& heap, Checker& checker)
      : heap_(heap), checker_(checker) {}

  void Apply(const Operation& op);
  void Finish();

 private:
  using Block = GuardModel::Block;

  void Alloc(const Operation& op);
  void ApplyToBlock(const Operation& op, Block& block);
  void Release(Block& block, std::ptrdiff_t offset, std::optional<std::size_t> claimed);
  void Flip(Block& block, std::ptrdiff_t offset);
  void Repair();
  void Compare(const std::optional<Memory::AllocatorDetail::Misuse>& real, const Verdict& model);
  void CompareContents(const Block& block);
  void CompareAccounts();
  std::uint8_t* Address(const Block& block) const { return addresses_[block.number - 1]; }

  Memory::AllocatorDetail::GuardedHeap& heap_;
  Checker& checker_;
  GuardModel model_;
  std::vector<std::uint8_t*> addresses_;
  std::array<Block*, kSlotCount> slots_{};
};

}  // namespace AllocatorModel
