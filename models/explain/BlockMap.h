#pragma once

// Every block in the heap's pools, and which of the model's objects each one holds.

#include <map>
#include <vector>

#include "models/harness/World.h"

namespace Models {

class BlockMap {
 public:
  struct Block : Memory::BlockInfo {
    size_t pool = 0;
    size_t offset = 0;
    Id id = kNull;
    bool just_moved = false;
  };

  explicit BlockMap(World& world) : world_(world) {}

  // Walks the pools afresh.
  void Update();

  [[nodiscard]] const std::map<Address, Block>& Blocks() const { return blocks_; }  // By header.
  // Null outside the pools.
  [[nodiscard]] const Block* Holding(Address address) const;
  [[nodiscard]] const Block* HomeOf(Id id) const;

 private:
  void WalkPools();
  Address WalkPool(Address slot);
  void Identify();
  void Claim(Block& block, Id id);
  void ClaimOnlyMatch(Id storage);

  World& world_;
  Address lowest_slot_ = UINTPTR_MAX;
  Address highest_slot_ = 0;
  std::map<Address, size_t> pool_numbers_;
  std::map<Address, Block> blocks_;
  std::vector<Address> homes_;  // Headers, by Id. The last known, for an object that has none now.
  std::vector<bool> claimed_;
};

}  // namespace Models
