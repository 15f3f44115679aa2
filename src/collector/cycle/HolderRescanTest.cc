// Standard containers change hands in mid-marking, which runs no code of the collector's.

#include <list>
#include <memory>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

using Ptr = ObjectPtr<Leaf>;

constexpr std::size_t kDefaultLimit = Tuning().rescan_limit;
constexpr std::size_t kTinyLimit = 1;

struct Chest {
  ObjectPtr<Chest> next;
  std::vector<Ptr> vector;
  std::list<Ptr> list;
  std::unique_ptr<Ptr> owned;
  MEMORY_REFLECT(Chest, next, vector, list, owned);
};

using Transfer = void (*)(Chest& from, Chest& to);

void Move(Chest& from, Chest& to) {
  to.vector = std::move(from.vector);
  to.list.splice(to.list.end(), from.list);
  to.owned = std::move(from.owned);
}

void Swap(Chest& from, Chest& to) {
  to.vector.swap(from.vector);
  to.list.swap(from.list);
  to.owned.swap(from.owned);
}

struct RawEnds {
  bool from;
  bool to;
};

constexpr RawEnds kAllEnds[] = {{false, false}, {true, false}, {false, true}, {true, true}};

// A chain of old chests over several pools. Marking reaches the first one first. The loot starts in
// the last one.
class Vault : public TestHeap {
 public:
  static constexpr std::size_t kChests = 12;

  explicit Vault(std::size_t rescan_limit)
      : TestHeap({}, {.pool_bytes = 512, .keep_pages = true, .rescan_limit = rescan_limit}) {
    for (std::size_t index = kChests; index-- != 0;) {
      weak_[index] = first_ = MakePtr<Chest>();
      raw_[index] = first_.Get();
      if (index + 1 != kChests) first_->next = weak_[index + 1].Lock();
    }
    Chest& last = *raw_[at_];
    loot_ = {last.vector.emplace_back(MakePtr<Leaf>()), last.list.emplace_back(MakePtr<Leaf>()),
             *(last.owned = std::make_unique<Ptr>(MakePtr<Leaf>()))};
    CollectExactly();
    inspector.StartCycle(MovePolicy::kNone);
  }

  // False once marking is over.
  bool Mark(std::size_t units) {
    for (; units != 0 && IsMarking(); --units) inspector.StepWork(1);
    return IsMarking();
  }

  void HandTo(std::size_t index, Transfer transfer, RawEnds raw) {
    transfer(Reach(at_, raw.from), Reach(index, raw.to));
    at_ = index;
  }

  bool KeepsTheLoot() {
    StepWholeCycle();
    return loot_[0] && loot_[1] && loot_[2];
  }

 private:
  bool IsMarking() const { return inspector.GetPhase() <= Phase::kMark; }

  // Not by its weak pointer, since locking that would mark the chest.
  Chest& Reach(std::size_t index, bool raw) {
    if (raw) return *raw_[index];
    return index == 0 ? *first_ : *raw_[index - 1]->next;
  }

  RootPtr<Chest> first_;
  WeakPtr<Chest> weak_[kChests];
  Chest* raw_[kChests] = {};
  std::vector<WeakPtr<Leaf>> loot_;
  std::size_t at_ = kChests - 1;
};

void ExpectOneTransferSeen(std::size_t limit, RawEnds raw) {
  for (const Transfer transfer : {Move, Swap}) {
    for (std::size_t units = 0, marking = 1; marking != 0; ++units) {
      Vault vault(limit);
      marking = vault.Mark(units) ? 1 : 0;
      vault.HandTo(0, transfer, raw);
      ASSERT_TRUE(vault.KeepsTheLoot()) << "after " << units << ", raw " << raw.from << raw.to;
    }
  }
}

TEST(HolderRescanTest, OneTransferAtAnyPointIsSeenWithAnyEnds) {
  for (const std::size_t limit : {kDefaultLimit, kTinyLimit}) {
    for (const RawEnds raw : kAllEnds) {
      ExpectOneTransferSeen(limit, raw);
    }
  }
}

// The first transfer hides the loot in a black chest. The second tries to dodge the pass.
void ExpectTwoTransfersSeen(std::size_t limit, RawEnds first, RawEnds second) {
  for (const auto& [hide, dodge] : {std::pair(0, 6), std::pair(6, 0)}) {
    for (std::size_t units = 0, marking = 1; marking != 0; ++units) {
      Vault vault(limit);
      ASSERT_TRUE(vault.Mark(10));
      vault.HandTo(hide, Swap, first);
      marking = vault.Mark(units) ? 1 : 0;
      vault.HandTo(dodge, Swap, second);
      ASSERT_TRUE(vault.KeepsTheLoot()) << hide << " after " << units;
    }
  }
}

TEST(HolderRescanTest, AnExactPassCannotBeDodged) {
  for (const RawEnds raw : kAllEnds) ExpectTwoTransfersSeen(kDefaultLimit, raw, raw);
}

TEST(HolderRescanTest, NorCanAPassInStepsIfEitherTakerIsReachedByAManagedPointer) {
  for (const RawEnds first : kAllEnds) {
    for (const RawEnds second : kAllEnds) {
      if (!first.to || !second.to) ExpectTwoTransfersSeen(kTinyLimit, first, second);
    }
  }
}

std::size_t StepsOfTheNextMarking(Vault& vault) {
  vault.inspector.StartCycle(MovePolicy::kNone);
  std::size_t steps = 0;
  while (vault.Mark(1)) ++steps;
  vault.StepWholeCycle();
  return steps;
}

TEST(HolderRescanTest, OnceARawTransferIsDetectedEveryPassIsExact) {
  std::size_t exact_steps = 0;
  {
    Vault vault(kDefaultLimit);
    vault.StepWholeCycle();
    exact_steps = StepsOfTheNextMarking(vault);
  }
  Vault vault(kTinyLimit);
  vault.StepWholeCycle();
  EXPECT_GT(StepsOfTheNextMarking(vault), exact_steps);

  vault.inspector.StartCycle(MovePolicy::kNone);
  ASSERT_TRUE(vault.Mark(10));
  vault.HandTo(0, Swap, {true, true});
  ASSERT_TRUE(vault.KeepsTheLoot());
  vault.HandTo(Vault::kChests - 1, Swap, {true, true});
  EXPECT_EQ(StepsOfTheNextMarking(vault), exact_steps);

  for (const std::size_t stride : {1, 5, 7, 11}) {
    vault.inspector.StartCycle(MovePolicy::kNone);
    for (std::size_t at = 0; vault.Mark(1); at += stride) {
      vault.HandTo(at % Vault::kChests, Swap, {true, true});
    }
    ASSERT_TRUE(vault.KeepsTheLoot()) << stride;
  }
}

TEST(HolderRescanTest, AYoungCycleWithTooManyHoldersKeepsAllThatWasStoredInAContainer) {
  for (const std::size_t limit : {kDefaultLimit, kTinyLimit}) {
    TestHeap test({}, {.pool_bytes = 512, .rescan_limit = limit});
    std::vector<RootPtr<Chest>> chests(12);
    for (RootPtr<Chest>& chest : chests) chest = MakePtr<Chest>();
    Chest* const raw = chests[5].Get();
    test.YoungCycle();
    std::vector<Ptr> loose = {MakePtr<Leaf>(), MakePtr<Leaf>()};
    const WeakPtr kept = loose[0];
    const WeakPtr dropped = loose[1];
    const WeakPtr never_stored = MakePtr<Leaf>();
    loose.pop_back();
    raw->vector = std::move(loose);
    test.YoungCycle();
    EXPECT_TRUE(kept);
    // To the write barrier, a local on AddressSanitizer's fake stack looks like a container's slot.
    EXPECT_TRUE(!never_stored || (MEMORY_ASAN && limit == kTinyLimit));
    EXPECT_EQ(test.inspector.KeptRememberedTargets(), limit == kTinyLimit);
    EXPECT_EQ(static_cast<bool>(dropped), limit == kTinyLimit);
    test.StepWholeCycle();
    EXPECT_TRUE(kept && !dropped && !never_stored);
  }
}

TEST(HolderRescanTest, AHolderMadeInMidMarkingMayTakeOverAContainer) {
  for (const std::size_t limit : {kDefaultLimit, kTinyLimit}) {
    for (std::size_t units = 0, marking = 1; marking != 0; ++units) {
      Vault vault(limit);
      marking = vault.Mark(units) ? 1 : 0;
      static RootPtr<std::vector<Ptr>> taker;
      const Transfer take = [](Chest& from, Chest& /*to*/) {
        taker = MakePtr<std::vector<Ptr>>(std::move(from.vector));
      };
      vault.HandTo(0, take, {true, true});
      ASSERT_TRUE(vault.KeepsTheLoot()) << units;
    }
  }
}

}  // namespace
}  // namespace Memory::Testing
