#include "collector/Heap.h"

#include <atomic>

namespace Memory::Internal {
namespace {

constexpr Word kSerialsPerBatch = 1024;
constinit std::atomic<Word> next_batch = 1;

}  // namespace

Heap::Heap(const Tuning& tuning, bool tuned, ICollector& owner)
    : pools(tuning, owner),
      roots(pools, CellKind::kRoot),
      pins(pools, CellKind::kPin),
      open_pins(pools, CellKind::kPin),
      weak(pools, CellKind::kWeak),
      open_log(pools),
      sightings(pools),
      serial_limit_(tuned ? Accessor::kMaxSerial + 1 : next_serial_) {
  if (tuned) pools.Supply().StartPoolsWithJunk();
}

Word Heap::SerialOf(Accessor& object) {
  if (object.Serial() != 0) return object.Serial();
  if (next_serial_ == serial_limit_) {
    next_serial_ = next_batch.fetch_add(kSerialsPerBatch, std::memory_order_relaxed);
    serial_limit_ = next_serial_ + kSerialsPerBatch;
  }
  if (next_serial_ >= Accessor::kMaxSerial) {
    Fatal({"2^41 objects have been hashed or ordered, and no identity is left."});
  }
  object.SetSerial(next_serial_);
  return next_serial_++;
}

Word Heap::Refresh(Word bits) {
  if (!HasTarget(bits)) return bits;
  bits = Forward(bits);
  Accessor& target = BlockOf(bits);
  if (!pools.IsDead(target)) return bits;
  SerialOf(target);
  return DeadPointerTo(target);
}

}  // namespace Memory::Internal
