// Each case must fail to compile, with an error that holds the text of its "Refused" comment.

#include <memory>

#include "allocator/New.h"
#include "memory/Function.h"

using Memory::MakePtr;
using Memory::ObjectPtr;

struct Knight {
  virtual ~Knight() = default;
  void Heal();
  ObjectPtr<Knight> rival;
  MEMORY_REFLECT(Knight, rival);
};
struct Healer {
  virtual ~Healer() = default;
  MEMORY_REFLECT(Healer);
};
struct Incomplete;

// Refused: This class only inherits its base's reflection. Add MEMORY_REFLECT_DERIVED(
struct Squire : Knight {};
auto squire = MakePtr<Squire>();

// Refused: This class only inherits its base's reflection. Add MEMORY_REFLECT_DERIVED(
struct Paladin final : Knight, Healer {};
auto paladin = MakePtr<Paladin>();

// Refused: This class does not list its reflected base. Use MEMORY_REFLECT_DERIVED(
struct Lancer : Knight {
  MEMORY_REFLECT(Lancer);
};
auto lancer = MakePtr<Lancer>();

// Refused: MEMORY_REFLECT_DERIVED lists a class that is not a base.
struct Impostor {
  MEMORY_REFLECT_DERIVED(Impostor, (Healer));
};
auto impostor = MakePtr<Impostor>();

// Refused: The collector cannot see the pointers in this type. Give it MEMORY_REFLECT, or
template <class T>
struct Ring {
  T slots[4];
};
auto ring = MakePtr<Ring<ObjectPtr<Knight>>>();

// Refused: The collector cannot see the pointers in this type. Give it MEMORY_REFLECT, or
template <class T, int kSize>
struct SizedRing {
  T slots[kSize];
};
auto sized_ring = MakePtr<SizedRing<ObjectPtr<Knight>, 4>>();

// Refused: The collector cannot trace through shared ownership. Hold this object by ObjectPtr
auto shared = MakePtr<std::shared_ptr<Knight>>();

// Refused: The collector cannot see into a unique_ptr to an incomplete type. Define the type
struct Pimpl {
  ~Pimpl();
  std::unique_ptr<Incomplete> hidden;
  MEMORY_REFLECT(Pimpl, hidden);
};
auto& pimpl = Memory::Reflection::GetTypeInfo<Pimpl>();

// Refused: The collector cannot see into a unique_ptr to an incomplete type. Define the type
struct TrackedPimpl {
  ~TrackedPimpl();
  std::unique_ptr<Incomplete, Memory::XDeleter> hidden;
  MEMORY_REFLECT(TrackedPimpl, hidden);
};
auto& tracked_pimpl = Memory::Reflection::GetTypeInfo<TrackedPimpl>();

// Refused: The collector cannot tell which derived class a unique_ptr holds. Hold this object
auto polymorphic = MakePtr<std::unique_ptr<Knight>>();

// Refused: The collector cannot tell the length of a unique_ptr to an array. Use MakeArray
auto unbounded = MakePtr<std::unique_ptr<ObjectPtr<Knight>[]>>();

// Refused: A managed type can be aligned to 4096 at most.
struct alignas(8192) Page {};
auto page = MakePtr<Page>();

// Refused: A managed type needs a public destructor that does not throw.
struct Bomb {
  ~Bomb() noexcept(false);
};
auto bomb = MakePtr<Bomb>();

// Refused: Use MakeArray<T>(size) for an array.
auto array = MakePtr<int[3]>();

// Refused: Cast cannot remove const. Use ConstCast.
auto unconst = Memory::Cast<Healer>(ObjectPtr<const Knight>());

// Refused: BindWeak has no reference to return once its target is gone. Bind a lambda
const int& RankOf(const ObjectPtr<Healer>& healer);
int rank = Memory::BindWeak(RankOf, ObjectPtr<Healer>())();

// Refused: Bind cannot trace a raw pointer to a reflected class. Pass an ObjectPtr
void Knight::Heal() { Memory::Bind(&Knight::Heal, this); }
