#include "collector/state/Heap.h"

#include <atomic>

namespace Memory::Internal {
namespace {

constexpr Word kSerialsPerBatch = 1024;
constinit std::atomic<Word> next_batch = 1;

constexpr Tuning kUntuned{.slice_bytes = kCacheLine};

// AddressSanitizer reports the use of an old place by itself.
PoolSettings SettingsFor(const Tuning& tuning, bool tuned) {
  return {.pool_bytes = tuning.pool_bytes,
          .quarantine = tuning.quarantine,
          .keep_pages = tuning.keep_pages,
          .starts_with_junk = tuned,
          .traps_old_places = kChecked && !MEMORY_ASAN && !tuned};
}

}  // namespace

Heap::Heap(const Tuning* given, ICollector& owner)
    : is_tuned(given != nullptr),
      tuning(is_tuned ? *given : kUntuned),
      epoch(tuning.first_epoch, !is_tuned),
      pools(SettingsFor(tuning, is_tuned), lock, epoch, owner),
      roots(pools, CellKind::kRoot),
      pins(pools, CellKind::kPin),
      weak(pools, CellKind::kWeak),
      stamps(pools),
      next_serial_(tuning.first_serial),
      serial_limit_(is_tuned ? Accessor::kMaxSerial + 1 : tuning.first_serial) {}

Word Heap::SerialOf(Accessor& object) {
  lock.AssertExclusive();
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
  if (!epoch.IsDead(target)) return bits;
  SerialOf(target);
  return DeadPointerTo(target);
}

Accessor* Heap::Resolve(Word bits) const {
  const Pool* pool = pools.FindPool(AddressOf(bits) - 1);
  if (pool == nullptr) return nullptr;
  Address at = BlockOf(bits).Begin();
  // Stubs are freed by the second full cycle after them, so a longer chain is not one of stubs.
  constexpr int kMostHops = 8;
  for (int hops = 0; hops < kMostHops; ++hops) {
    if (pool == nullptr || at < pool->begin || at >= pool->end) return nullptr;
    const Accessor header = Accessor::FromBits(ReadUnchecked(at));
    const Word tag = header.IsStub() ? header.StubTag() : header.Tag();
    if (hops == 0 ? tag != TagOf(bits) : tag == 0) return nullptr;
    if (!header.IsStub()) {
      const Word kind = header.Bits() & (Detail::kStubBit | Detail::kObjectBit);
      return kind == Detail::kObjectBit && header.Type().info != nullptr ? &Accessor::At(at)
                                                                         : nullptr;
    }
    at += header.StubDistance();
    pool = pools.FindPool(at);
  }
  return nullptr;
}

void Heap::ForEachBlockOnStacks(Callback<Accessor&, Address> visit) {
  lock.AssertWorldStopped();
  stacks.ForEachAddress([&](Address word, Address where) {
    for (const Address address : {word, word - 1}) {
      Accessor* block = pools.FindBlock(address);
      if (block != nullptr && !block->IsGap()) visit(*block, where);
    }
  });
}

}  // namespace Memory::Internal
