#include "collector/checks/Verifier.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "heap/Cards.h"

namespace Memory::Internal {
namespace {

class Verifier {
 public:
  explicit Verifier(Heap& heap)
      : heap_(heap), pools_(heap.pools), epoch_(heap.epoch), phase_(heap.phase) {}

  VerifyResult Run(bool read_members, GreyObjects grey) {
    pools_.Flush();
    CheckPools();
    // The rest walks and looks up blocks, which is safe only in sound pools.
    if (result_.ok) CheckCells();
    if (result_.ok) ListGrey(grey);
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
    std::size_t holder_pools = 0;
    std::size_t committed = pools_.Supply().EmptyBytes();
    pools_.ForEachPool([&](const Pool& pool) {
      if (!Expect(pools_.FindPool(pool.begin) == &pool, "a listed pool is not in use",
                  pool.begin)) {
        return;
      }
      CheckBlocks(pool);
      CheckCards(pool);
      holder_pools += pool.space.upkeep == Upkeep::kHolder ? 1 : 0;
      total += pool.census;
      committed += pools_.Supply().CommittedBy(pool);
    });
    for (const Pool* pool = pools_.FirstHolderPool(); pool != nullptr;
         pool = HolderPoolList::Next(*pool)) {
      --holder_pools;
    }
    Expect(holder_pools == 0, "the list of pools with holders is wrong", 0);
    Expect(total == pools_.GetCensus(), "the heap's counts differ from its pools'", 0);
    Expect(committed == pools_.Supply().CommittedBytes(), "committed_bytes is wrong", 0);
  }

  void CheckBlocks(const Pool& pool) {
    Census census;
    std::size_t marked = 0;
    std::size_t old = 0;
    std::size_t deferred = 0;
    std::size_t remembered = 0;
    Address next_gap = pool.largest_gap != 0 ? pool.begin + pool.first_gap : 0;
    for (Address at = pool.begin; at < pool.end;) {
      const Accessor& block = Accessor::At(at);
      const bool known = block.IsStub() || (!block.Has(Detail::kStubBit) &&
                                            (block.IsGap() || block.Type().info != nullptr));
      if (!Expect(known, "a header is of no known kind", at)) return;
      const std::size_t size = block.Size();
      if (!Expect(size != 0 && size <= pool.end - at, "a block overruns its pool", at)) return;
      census.Count(block, size);
      if (block.IsObject()) CheckObject(pool, block);
      if (!block.IsGap()) {
        marked += Marks::Test(at) ? 1 : 0;
        const bool may_wait = block.IsObject() && Marks::Test(at) == epoch_.IsMarking();
        deferred += may_wait && Deferred::Test(at) ? 1 : 0;
        remembered += Remembered::Test(at) && !Tenure::Test(at) ? 1 : 0;
        old += Tenure::Test(at) ? 1 : 0;
        Expect(!block.IsStub() || Tenure::Test(at), "a stub is not old", at);
      } else if (next_gap != 0 && at == next_gap) {
        next_gap = block.NextGap() != 0 ? pool.begin + block.NextGap() : 0;
      }
      at += size;
    }
    Expect(next_gap == 0, "a pool's list of gaps leads to something else", next_gap);
    Expect(census == pool.census, "a pool's counts differ from its blocks", pool.begin);
    Expect(Marks::Count(pool) == marked, "a mark bit is on no block", pool.begin);
    Expect(Tenure::Count(pool) == old, "a tenure bit is on no block", pool.begin);
    Expect(marked == 0 || !SweepIsOver(), "a mark bit outlived the sweep", pool.begin);
    Expect(Deferred::Count(pool) == deferred, "a deferred bit is on no waiting object", pool.begin);
    Expect((!pool.backlogged && deferred == 0) || epoch_.IsMarking() || phase_ == Phase::kDestroy,
           "a backlog skipped a pool", pool.begin);
    Expect(Remembered::Count(pool) == remembered && (remembered == 0 || pool.has_remembered),
           "a remembered bit is on no young block", pool.begin);
    Expect(!pool.is_source || phase_ == Phase::kMove, "a pool is still a source", pool.begin);
  }

  // Only the cycle's first phase has the last epoch's cards.
  void CheckCards(const Pool& pool) {
    const unsigned allowed =
        epoch_.CardBit() | (phase_ == Phase::kRoots ? epoch_.PreviousCardBit() : 0);
    for (Address card = pool.Chunk(); card < pool.end; card += Detail::kCardSize) {
      const unsigned bits = Cards::Read(Arena::CardOf(card));
      Expect((bits & ~allowed) == 0, "a card outlived its cycle", card);
      Expect((bits & ~Cards::Read(Arena::CardSummaryOf(card))) == 0,
             "a dirty card is not in its chunk's summary", card);
    }
  }

  void CheckObject(const Pool& pool, const Accessor& object) {
    const ManagedType& type = object.Type();
    const Address at = object.Begin();
    const bool dead = epoch_.IsDead(object);
    Expect(type.space == pool.space, "an object is in the wrong kind of pool", at);
    Expect(object.Payload() % type.info->alignment == 0, "an object is misaligned", at);
    Expect(!type.is_array || object.Array().size <= object.Array().capacity,
           "an array is larger than its capacity", at);
    Expect(!dead || !SweepIsOver(), "a dead object outlived the sweep", at);
    Expect(dead || (object.Has(Detail::kObjectBit) && object.Tag() != 0 &&
                    !object.Has(Accessor::kRewritten)),
           "a living object has the header of a dying one", at);
    const bool is_new = epoch_.IsNew(at);
    Expect(!is_new || object.Tag() == epoch_.Tag(), "a new object has an old tag", at);
    Expect(!is_new || !Marks::Test(at), "a new object is marked", at);
    Expect(is_new || Tenure::Test(at) || !SweepIsOver(), "a survivor is not old", at);
    if (type.space.upkeep != Upkeep::kHolder) {
      Expect(!object.Has(Detail::kUnloggedBit), "an object that is no holder has a holder's bit",
             at);
    } else {
      Expect(epoch_.IsMarking() || object.Has(Detail::kUnloggedBit), "a holder is still in the log",
             at);
    }
  }

  void ListGrey(GreyObjects grey) {
    grey([&](const Accessor& object) {
      Expect(epoch_.IsMarking() && Marks::Test(object.Begin()), "a grey object is not marked",
             object.Begin());
      grey_.push_back(&object);
    });
    std::ranges::sort(grey_);
  }

  // The object or failed block that a pointer leads to, or null if the pointer is broken.
  const Accessor* Follow(Word bits, Address where) {
    const Accessor* block = pools_.FindBlock(AddressOf(bits) - 1);
    if (block == nullptr || block->IsGap()) {
      Expect(false, "a pointer names free memory", where);
      return nullptr;
    }
    if (!Expect(block == &BlockOf(bits), "a pointer's offset misses its header", where)) {
      return nullptr;
    }
    Expect((block->IsStub() ? block->StubTag() : block->Tag()) == TagOf(bits),
           "a pointer's tag is not its target's", where);
    for (std::size_t hops = 0; block->IsStub(); ++hops) {
      const Accessor* next = pools_.FindBlock(block->NewBlock());
      if (next == nullptr || next->Begin() != block->NewBlock() || next->IsGap() ||
          next->Size() != block->Size() || hops >= pools_.GetCensus().stubs) {
        Expect(false, "a stub leads to no object", block->Begin());
        return nullptr;
      }
      block = next;
    }
    return block;
  }

  const Accessor* FollowStrong(Word bits, Address where) {
    const Accessor* target = Follow(bits, where);
    if (target == nullptr || target->IsFailed()) return nullptr;
    Expect(!epoch_.IsDead(*target), "a strong pointer names a dead object", where);
    return target;
  }

  void CheckCells() {
    const bool weak_are_cleared = phase_ == Phase::kIdle || phase_ > Phase::kWeak;
    heap_.ForEachTable([&](const CellTable& table) {
      table.ForEachTarget([&](const Cell& cell) {
        const auto where = reinterpret_cast<Address>(&cell);
        if (table.Kind() == CellKind::kWeak && !weak_are_cleared) {
          Follow(cell.Bits(), where);
          return;
        }
        const Accessor* target = FollowStrong(cell.Bits(), where);
        if (target == nullptr || table.Kind() != CellKind::kPin) return;
        Expect(target == &BlockOf(cell.Bits()), "a pinned object has moved", where);
      });
    });
  }

  void CheckMember(const Accessor& holder, const Slot& slot, bool is_black) {
    const auto where = reinterpret_cast<Address>(&slot);
    const Accessor* target = FollowStrong(slot.bits, where);
    if (target == nullptr) return;
    const Address named = BlockOf(slot.bits).Begin();
    const bool is_inline = holder.Begin() <= where && where < holder.End();
    // A container may change hands, so its targets are recorded whatever its holder's age.
    if (epoch_.IsNew(named) && (!is_inline || !epoch_.IsNew(holder.Begin()))) {
      Expect(is_inline ? Cards::IsDirty(where, epoch_.CardBit()) : Remembered::Test(named),
             "the write barrier missed a pointer to a new object", where);
    }
    if (!epoch_.IsMarking() || (epoch_.IsKept(target->Begin()) && epoch_.IsKept(named))) return;
    if (is_inline) {
      const bool awaits_its_card = epoch_.IsYoung() && Tenure::Test(holder.Begin()) &&
                                   Cards::IsDirty(where, epoch_.PreviousCardBit());
      Expect(!is_black || awaits_its_card, "a black object points to a white one", where);
    } else if (epoch_.IsYoung()) {
      Expect(Remembered::Test(named), "a container's young target is not remembered", where);
    }
  }

  void CheckMembers() {
    const Accessor* holder = nullptr;
    bool is_black = false;
    SlotVisitor checker([&](const Slot& slot) { CheckMember(*holder, slot, is_black); });
    pools_.ForEachPool([&](const Pool& pool) {
      pool.ForEachBlock([&](const Accessor& block) {
        if (!block.IsObject() || epoch_.IsDead(block) || !block.Type().holds_pointers) return;
        holder = &block;
        is_black = epoch_.IsKept(block.Begin()) && !std::ranges::binary_search(grey_, &block);
        block.Trace(checker);
        checker.Flush();
      });
    });
  }

  Heap& heap_;
  PoolManager& pools_;
  const Epoch& epoch_;
  const Phase phase_;
  std::vector<const Accessor*> grey_;
  VerifyResult result_;
};

}  // namespace

VerifyResult VerifyHeap(Heap& heap, bool read_members, GreyObjects grey) {
  heap.lock.AssertWorldStopped();
  return Verifier(heap).Run(read_members, grey);
}

}  // namespace Memory::Internal
