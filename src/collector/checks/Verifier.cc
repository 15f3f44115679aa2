#include "collector/checks/Verifier.h"

#include <algorithm>
#include <charconv>
#include <vector>

namespace Memory::Internal {
namespace {

class Verifier {
 public:
  Verifier(Heap& heap, Phase phase) : heap_(heap), pools_(heap.pools), phase_(phase) {}

  VerifyResult Run(bool read_members) {
    pools_.Flush();
    CheckPools();
    // The rest walks and looks up blocks, which is safe only in sound pools.
    if (result_.ok) CheckCells();
    if (result_.ok) CheckOpenLog();
    if (result_.ok && read_members) CheckMembers();
    return std::move(result_);
  }

 private:
  bool Expect(bool holds, std::string_view fault, Address where) {
    if (!holds && result_.ok) [[unlikely]]
      Fail(fault, where);
    return holds;
  }

  void Fail(std::string_view fault, Address where) {
    char digits[16];
    result_.ok = false;
    result_.message.append(fault).append(" (at 0x");
    result_.message.append(digits, std::to_chars(digits, std::end(digits), where, 16).ptr);
    result_.message.append(")");
  }

  [[nodiscard]] bool SweepIsOver() const {
    return phase_ == Phase::kIdle || phase_ > Phase::kSweep;
  }

  void CheckPools() {
    Census total;
    std::size_t committed = pools_.Supply().EmptyBytes();
    pools_.ForEachPool([&](const Pool& pool) {
      if (!Expect(pools_.FindPool(pool.begin) == &pool, "a listed pool is not in use",
                  pool.begin)) {
        return;
      }
      CheckBlocks(pool);
      total += pool.census;
      committed += pools_.Supply().CommittedBy(pool);
    });
    Expect(total == pools_.GetCensus(), "the heap's counts differ from its pools'", 0);
    Expect(committed == pools_.Supply().CommittedBytes(), "committed_bytes is wrong", 0);
  }

  void CheckBlocks(const Pool& pool) {
    Census census;
    std::size_t marked = 0;
    std::size_t old = 0;
    std::size_t deferred = 0;
    Address next_gap = pool.largest_gap != 0 ? pool.begin + pool.first_gap : 0;
    for (Address at = pool.begin; at < pool.end;) {
      const Accessor& block = Accessor::At(at);
      const bool known = block.IsMarker() || (!block.Has(Detail::kMarkerBit) &&
                                              (block.IsGap() || block.Type().info != nullptr));
      if (!Expect(known, "a header is of no known kind", at)) return;
      const std::size_t size = block.Size();
      if (!Expect(size != 0 && size <= pool.end - at, "a block overruns its pool", at)) return;
      census.Count(block, size);
      if (block.IsObject()) CheckObject(pool, block);
      if (!block.IsGap()) {
        marked += Marks::Test(at) ? 1 : 0;
        deferred += block.IsObject() && Marks::Test(at) && Deferred::Test(at) ? 1 : 0;
        old += Tenure::Test(at) ? 1 : 0;
        Expect(!block.IsMarker() || Tenure::Test(at), "a marker is not old", at);
      } else if (at == next_gap) {
        next_gap = block.NextGap() != 0 ? pool.begin + block.NextGap() : 0;
      }
      at += size;
    }
    Expect(next_gap == 0, "a pool's list of gaps leads to something else", next_gap);
    Expect(census == pool.census, "a pool's counts differ from its blocks", pool.begin);
    Expect(Marks::Count(pool) == marked, "a mark bit is on no block", pool.begin);
    Expect(Tenure::Count(pool) == old, "a tenure bit is on no block", pool.begin);
    Expect(!pool.queued || pools_.IsMarking(), "marking left an array queued", pool.begin);
    Expect(marked == 0 || !SweepIsOver(), "a mark bit outlived the sweep", pool.begin);
    Expect(Deferred::Count(pool) == deferred, "a deferred bit is on no marked object", pool.begin);
    Expect((!pool.backlogged && deferred == 0) || pools_.IsMarking(), "marking skipped a pool",
           pool.begin);
  }

  void CheckObject(const Pool& pool, const Accessor& object) {
    const ManagedType& type = object.Type();
    const Address at = object.Begin();
    Expect(type.space == pool.space, "an object is in the wrong kind of pool", at);
    Expect(object.Payload() % type.info->alignment == 0, "an object is misaligned", at);
    Expect(!type.is_array || object.Array().size <= object.Array().capacity,
           "an array is larger than its capacity", at);
    Expect(!pools_.IsDead(object) || !SweepIsOver(), "a dead object outlived the sweep", at);
    Expect(!pools_.IsDead(object) || !Marks::Test(at), "a marked object was never scanned", at);
    Expect(!pools_.IsMarking() || pools_.IsUnscanned(object) || IsKept(at),
           "a scanned object is not marked", at);
    const bool is_new = pool.epoch == pools_.Epoch() && !Tenure::Test(at);
    Expect(!is_new || object.Has(pools_.OpenBit()), "a new object is not open", at);
    Expect(is_new || Tenure::Test(at) || !SweepIsOver(), "a survivor is not old", at);
    Expect(!type.holds_pointers || (object.Bits() & Detail::kOpenBits) != Detail::kOpenBits,
           "an object with pointers can never close", at);
    if (!type.holds_pointers || is_new || pools_.IsDead(object)) return;
    if (object.Has(pools_.OpenBit()) || HasOpenSlice(object)) opened_.push_back(&object);
  }

  [[nodiscard]] bool IsKept(Address block) const {
    return Marks::Test(block) || pools_.IsExempt(block);
  }

  [[nodiscard]] bool HasOpenSlice(const Accessor& object) const {
    const Slices slices(object);
    return slices && !pools_.IsMarking() && slices.NextDirty(0) < slices.Count();
  }

  void CheckOpenLog() {
    if (opened_.empty() || !heap_.open_log.IsComplete()) return;
    std::vector<const Accessor*> logged;
    heap_.open_log.ForEach([&](Accessor& entry) {
      if (const Accessor* object = Follow(entry.Payload(), entry.Begin())) logged.push_back(object);
    });
    std::ranges::sort(logged);
    for (const Accessor* object : opened_) {
      Expect(std::ranges::binary_search(logged, object), "an old object is open but not in the log",
             object->Begin());
    }
  }

  // The object or failed block that a pointer leads to, or null if the pointer is broken.
  const Accessor* Follow(Word bits, Address where) {
    const Accessor* block = pools_.FindBlock(AddressOf(bits));
    if (block == nullptr || block->IsGap()) {
      Expect(false, "a pointer names free memory", where);
      return nullptr;
    }
    if (!Expect(block == &BlockOf(bits), "a pointer's offset misses its header", where)) {
      return nullptr;
    }
    for (std::size_t hops = 0; block->IsMarker(); ++hops) {
      const Accessor* next = pools_.FindBlock(block->NewBlock());
      if (next == nullptr || next->Begin() != block->NewBlock() || next->IsGap() ||
          next->Size() != block->Size() || hops >= pools_.GetCensus().markers) {
        Expect(false, "a marker leads to no object", block->Begin());
        return nullptr;
      }
      block = next;
    }
    return block;
  }

  const Accessor* FollowStrong(Word bits, Address where) {
    const Accessor* target = Follow(bits, where);
    if (target == nullptr || target->IsFailed()) return nullptr;
    Expect(!pools_.IsDead(*target), "a strong pointer names a dead object", where);
    return target;
  }

  void CheckCells() {
    const bool pins_are_set = phase_ == Phase::kIdle || phase_ > Phase::kWeak;
    heap_.ForEachTable([&](const CellTable& table) {
      table.ForEachTarget([&](const Cell& cell) {
        const auto where = reinterpret_cast<Address>(&cell);
        if (table.Kind() == CellKind::kWeak && !pins_are_set) {
          Follow(cell.Bits(), where);
          return;
        }
        const Accessor* target = FollowStrong(cell.Bits(), where);
        if (target == nullptr || table.Kind() != CellKind::kPin) return;
        Expect(target == &BlockOf(cell.Bits()), "a pinned object has moved", where);
        Expect(!pins_are_set || target->Has(Accessor::kPinned), "a pin is not recorded", where);
      });
    });
  }

  void CheckMembers() {
    bool scanned = false;  // By the cycle that is marking.
    bool closed = false;   // And not open since the last cycle scanned it.
    SlotVisitor checker([&](const Slot& slot) {
      const auto where = reinterpret_cast<Address>(&slot);
      const Accessor* target = FollowStrong(slot.bits, where);
      if (target == nullptr) return;
      const Address named = BlockOf(slot.bits).Begin();
      Expect(!closed || Tenure::Test(named) || Marks::Test(named),
             "a closed object points to a young one", where);
      if (!scanned) return;
      Expect(IsKept(target->Begin()), "a scanned object points to an unmarked one", where);
      Expect(IsKept(named), "a scanned object points to a marker that is to be freed", where);
    });
    pools_.ForEachPool([&](const Pool& pool) {
      pool.ForEachBlock([&](const Accessor& block) {
        if (!block.IsObject() || pools_.IsDead(block) || block.Type().trace == nullptr) return;
        const bool black = pools_.IsMarking() && !pools_.IsUnscanned(block);
        const Slices slices(block);
        for (std::size_t slice = 0; slice < (slices ? slices.Count() : 1); ++slice) {
          const bool dirty = slices && slices.IsDirty(slice);
          closed = !block.Has(Detail::kOpenBits) && !dirty;
          scanned = (black && !dirty) || (pools_.IsMarking() && slices && slices.IsScanned(slice));
          slices ? slices.Trace(checker, slice) : block.Trace(checker);
          checker.Flush();
        }
      });
    });
  }

  Heap& heap_;
  PoolManager& pools_;
  const Phase phase_;
  std::vector<const Accessor*> opened_;  // Not new, and open.
  VerifyResult result_;
};

}  // namespace

VerifyResult VerifyHeap(Heap& heap, Phase phase, bool read_members) {
  return Verifier(heap, phase).Run(read_members);
}

}  // namespace Memory::Internal
