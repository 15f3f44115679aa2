#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "heap/Arena.h"
#include "heap/PoolSettings.h"
#include "heap/Scratch.h"

namespace Memory::Internal {

// One heap's account with the arena: takes pools within the limit, keeps emptied ones for reuse,
// and gives them back a piece at a time.
class PoolSupply {
 public:
  PoolSupply(const PoolManager& owner, const PoolSettings& settings, FaultInjector& faults)
      : owner_(owner), settings_(settings), faults_(faults) {}
  ~PoolSupply();
  PoolSupply(const PoolSupply&) = delete;
  PoolSupply& operator=(const PoolSupply&) = delete;

  // These give an empty pool, or null when memory has run out.
  Pool* TakeSmall();
  Pool* TakeLarge(std::size_t bytes);
  void GiveBack(Pool& pool);  // Its census must still count the stubs that it last held.

  // Returns a piece to the OS, unless all that is held empty is within `spare_bytes`.
  // Gives the bytes returned.
  std::size_t ReleaseSome(std::size_t spare_bytes);

  void SetLimit(std::size_t limit) { limit_ = limit; }
  [[nodiscard]] std::size_t CommittedBytes() const { return committed_; }
  [[nodiscard]] std::size_t EmptyBytes() const { return small_bytes_ + large_bytes_; }
  [[nodiscard]] std::size_t Headroom() const {
    return limit_ - std::min(limit_, committed_ - EmptyBytes());
  }
  [[nodiscard]] std::size_t CommittedBy(const Pool& pool) const {
    return CostOf(pool.end - pool.Chunk());
  }

 private:
  [[nodiscard]] std::size_t CostOf(std::size_t bytes) const;
  Pool* Take(std::size_t bytes);
  std::size_t ReleaseLargePiece(Pool& pool);
  void Release(Pool& pool, std::size_t chunks);
  void Quarantine(Pool& pool);
  void EndQuarantine(Pool& pool) const;

  const PoolManager& owner_;
  const PoolSettings& settings_;
  FaultInjector& faults_;
  std::size_t limit_ = std::numeric_limits<std::size_t>::max();
  std::size_t committed_ = 0;
  Queue<Pool> small_;
  std::size_t small_bytes_ = 0;
  Queue<Pool> large_;
  std::size_t large_bytes_ = 0;
  Queue<Pool> quarantined_;  // Or trapped.
  std::size_t quarantined_count_ = 0;
};

}  // namespace Memory::Internal
