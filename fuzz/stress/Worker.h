#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>

#include "fuzz/stress/Board.h"
#include "memory/Inspector.h"

namespace Stress {

struct Site {
  Memory::ICollector& collector;
  Memory::Inspector* inspector;  // Null for the default heap.
  Board& board;
  unsigned threads;
};

// One thread's random work. It must be a local: its hands are safe only on the stack.
class Worker {
 public:
  Worker(const Site& site, unsigned index, std::uint64_t seed)
      : site_(site), index_(index), random_(seed) {}

  // Joins, works for a while, leaves, and handles parcels from outside the heap.
  void WorkOneShift();

 private:
  std::size_t Below(std::size_t limit) { return random_() % limit; }
  bool OneIn(std::size_t count) { return Below(count) == 0; }
  Link& Hand() { return hands_[Below(hands_.size())]; }
  Memory::ObjectPtr<Node> Held();
  Link& MemberOf(Node& node);

  void Act();
  void Make();
  void Rewire();
  void UseTable();
  void Trade();
  void CheckIdentity();
  void Pause();
  void Collect();
  void TradeFromOutside();

  const Site& site_;
  const unsigned index_;
  std::mt19937_64 random_;
  std::array<Link, 6> hands_;
};

}  // namespace Stress
