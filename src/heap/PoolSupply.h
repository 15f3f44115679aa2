#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "heap/Arena.h"
#include "heap/Scratch.h"
#include "memory/Inspector.h"

namespace Memory::Internal {

// One heap's account with the arena: takes pools within the limit, keeps emptied ones for reuse,
// and gives them back a piece at a time.
class PoolSupply {
 public:
  PoolSupply(const PoolManager& owner, const Tuning& tuning, FaultInjector& faults)
      : owner_(owner), tuning_(tuning), faults_(faults) {}
  ~PoolSupply();
  PoolSupply(const PoolSupply&) = delete;
  PoolSupply& operator=(const PoolSupply&) = delete;

  // These give an empty pool, or null when memory has run out.
  Pool* TakeSmall();
  Pool* TakeLarge(std::size_t bytes);
  void GiveBack(Pool& pool);

  // Returns a piece to the OS, unless all that is held empty is within `spare_bytes`.
  // Gives the bytes returned.
  std::size_t ReleaseSome(std::size_t spare_bytes);

  // For tests. What an earlier heap left in a slot could make a fault show in one run and not in
  // the next, so each pool from the arena then starts with the same junk.
  void StartPoolsWithJunk() { junk_ = true; }

  void SetLimit(std::size_t limit) { limit_ = limit; }
  [[nodiscard]] std::size_t CommittedBytes() const { return committed_; }
  [[nodiscard]] std::size_t EmptyBytes() const { return small_bytes_ + large_bytes_; }
  [[nodiscard]] std::size_t Headroom() const {
    return limit_ - std::min(limit_, committed_ - EmptyBytes());
  }
  [[nodiscard]] std::size_t CommittedBy(const Pool& pool) const {
    return CostOf(pool.end - pool.Slot());
  }

 private:
  [[nodiscard]] std::size_t CostOf(std::size_t bytes) const;
  Pool* Take(std::size_t bytes);
  std::size_t ReleaseLargePiece(Pool& pool);
  void Release(Pool& pool, std::size_t slots);

  const PoolManager& owner_;
  const Tuning& tuning_;
  FaultInjector& faults_;
  std::size_t limit_ = std::numeric_limits<std::size_t>::max();
  bool junk_ = false;
  std::size_t committed_ = 0;
  Queue<Pool> small_;
  std::size_t small_bytes_ = 0;
  Queue<Pool> large_;
  std::size_t large_bytes_ = 0;
  Queue<Pool> quarantined_;
  std::size_t quarantined_count_ = 0;
};

}  // namespace Memory::Internal
