// Stops with a pointer in each state, for PrintersTest.sh to look at.

#include <csignal>

#include "memory/Inspector.h"
#include "memory/Memory.h"

using Memory::MakePtr;
using Memory::ObjectPtr;

struct Named {
  virtual ~Named() = default;
  int id = 7;
  MEMORY_REFLECT(Named, id);
  MEMORY_MOVABLE(Named);
};

struct Armed {
  int damage = 12;
  MEMORY_REFLECT(Armed, damage);
};

struct alignas(32) Wide {
  int number = 9;
  MEMORY_MOVABLE(Wide);
};

struct Bulk {
  char bytes[3000];
};

// Its second base is too far in for a pointer to hold the offset.
struct Giant : Bulk, Armed {
  MEMORY_REFLECT_DERIVED(Giant, (Bulk, Armed));
  MEMORY_MOVABLE(Giant);
};

struct Knight : Named, Armed {
  int hp = 100;
  ObjectPtr<Knight> rival;
  ObjectPtr<Named> first_base;
  ObjectPtr<Armed> second_base;
  ObjectPtr<Knight> nobody;
  ObjectPtr<Wide[]> wide;
  Memory::Vector<int> scores = {3, 1, 4};
  Memory::Vector<int> empty;
  MEMORY_REFLECT_DERIVED(Knight, (Named, Armed), hp, rival, first_base, second_base, nobody, wide,
                         scores, empty);
};

Memory::RootPtr<Knight> hero;
Memory::PinnedPtr<int> pinned;
Memory::WeakPtr<Knight> watched;
Memory::WeakPtr<Knight> dead;
Memory::WeakPtr<int> expired;
const Memory::RootPtr<Knight>& borrowed = hero;
Memory::RootPtr<Armed> far;
const Armed* real_far = nullptr;
ObjectPtr<int> stale;
long garbage[2] = {64, 64};
const Knight* real_rival = nullptr;

int main() {
  Memory::ScopedHeap heap;
  Memory::Inspector inspector(heap);
  inspector.SetStack({});
  hero = MakePtr<Knight>();
  hero->rival = MakePtr<Knight>();
  hero->rival->hp = 80;
  hero->rival->rival = hero;
  hero->first_base = hero->rival;
  hero->second_base = hero->rival;
  hero->wide = Memory::MakeArray<Wide>(2);
  watched = hero->rival;
  dead = MakePtr<Knight>();
  pinned = MakePtr<int>(5);
  expired = pinned;
  Memory::Expire(expired);
  far = MakePtr<Giant>();
  stale = MakePtr<int>(6);
  // Steps leave stubs, and every pointer still names one.
  inspector.StartCycle(Memory::MovePolicy::kAll);
  while (inspector.GetPhase() != Memory::Phase::kIdle) inspector.StepWork(100);
  real_rival = Memory::Inspector::Peek(watched);
  real_far = Memory::Inspector::Peek(far);
  std::raise(SIGTRAP);
}
