#pragma once

// Implements TestType for any class with a member `slots`, by what that member offers.

#include <iterator>
#include <utility>

#include "memory/Inspector.h"
#include "models/harness/types/TestType.h"
#include "models/reference/TypeRules.h"

namespace Models {

template <class T>
Layout LayoutOf() {
  return {&Memory::Reflection::GetTypeInfo<T>(), sizeof(T), alignof(T),
          !std::is_trivially_destructible_v<T>};
}

inline Ptr& TargetOf(Ptr& element) { return element; }
template <class Element>
Ptr& TargetOf(Element& element) {
  return element.target;
}

template <class T>
bool IsIntact(T& part) {
  if constexpr (requires { part.Intact(); }) {
    return part.Intact();
  } else {
    return true;
  }
}

template <class T>
class Adapter : public TestType {
 public:
  using Slots = decltype(T::slots);

  Adapter() { object = LayoutOf<T>(); }

  Entity* EntityAt(Address start) const final { return reinterpret_cast<T*>(start); }
  Address StartOf(Entity& entity) const final { return AddressOf(&Whole(entity)); }
  Side* SideOf([[maybe_unused]] Entity& entity) const final {
    if constexpr (std::is_base_of_v<Side, T>) {
      return &Whole(entity);
    } else {
      return nullptr;
    }
  }

  Ptr Make() const final { return Memory::MakePtr<T>(); }

  void Transfer(Entity& to, Entity& from, Handover how) const final {
    if (how == Handover::kSwap) return std::swap(SlotsOf(to), SlotsOf(from));
    // By way of a whole copy, so that running out of memory changes nothing.
    SlotsOf(to) = how == Handover::kCopy ? Slots(SlotsOf(from)) : std::exchange(SlotsOf(from), {});
  }

  Ptr CastDownAndUp(const Ptr& pointer, [[maybe_unused]] bool checked) const final {
    Memory::ObjectPtr<T> exact;
    if constexpr (kCastsStatically) {
      exact = checked ? Memory::Cast<T>(pointer) : Memory::StaticCast<T>(pointer);
    } else {
      exact = Memory::Cast<T>(pointer);
    }
    if (exact != pointer || exact.Get() != &Whole(*pointer)) return nullptr;
    const Ptr base = std::move(exact);
    return !exact ? base : nullptr;  // NOLINT(bugprone-use-after-move): it must be null.
  }

 protected:
  static constexpr bool kCastsStatically = requires(Entity* base) { static_cast<T*>(base); };

  static T& Whole(Entity& entity) {
    if constexpr (kCastsStatically) {
      return static_cast<T&>(entity);
    } else {
      return T::Around(entity);
    }
  }
  static Slots& SlotsOf(Entity& entity) { return Whole(entity).slots; }
  static bool AllIntact(Entity& entity) {
    return IsIntact(Whole(entity)) && IsIntact(SlotsOf(entity));
  }
};

// `slots` has At(slot), or else Stored, Load and Store.
template <class T>
class FixedAdapter final : public Adapter<T> {
  using Adapter<T>::SlotsOf;
  using Slots = typename Adapter<T>::Slots;
  static constexpr bool kAddressable = requires(Slots& slots) { slots.At(0); };

 public:
  FixedAdapter() {
    this->lends_slots = kAddressable && std::is_trivially_destructible_v<Slots>;
    this->lends_from_container = requires { requires Slots::kShowsItsContainer; };
  }

  void Inspect(Entity& entity, Sight& sight) const override {
    sight.intact = this->AllIntact(entity);
    for (size_t slot = 0, count = RulesOf(entity.type).slots; slot < count; ++slot) {
      if constexpr (kAddressable) {
        sight.slots.push_back(AsStored(SlotsOf(entity).At(slot)));
      } else {
        sight.slots.push_back(SlotsOf(entity).Stored(slot));
      }
    }
  }
  Ptr Load(Entity& entity, size_t slot) const override {
    if constexpr (kAddressable) {
      return SlotsOf(entity).At(slot);
    } else {
      return SlotsOf(entity).Load(slot);
    }
  }
  void Store(Entity& entity, size_t slot, const Ptr& value) const override {
    if constexpr (kAddressable) {
      SlotsOf(entity).At(slot) = value;
    } else {
      SlotsOf(entity).Store(slot, value);
    }
  }
  Ptr* Borrow([[maybe_unused]] Entity& entity, [[maybe_unused]] size_t slot, bool /*via_data*/,
              Address& kept) const override {
    Ptr* reference = nullptr;
    if constexpr (kAddressable) reference = &SlotsOf(entity).At(slot);
    kept = AddressOf(reference);
    return reference;
  }
};

// The container inside a std::queue or std::stack; any other sequence is itself.
template <class Sequence>
auto& ItemsOf(Sequence& sequence) {
  if constexpr (requires { typename Sequence::container_type; }) {
    struct Opened : Sequence {
      static auto& Of(Sequence& adaptor) { return adaptor.*&Opened::c; }
    };
    return Opened::Of(sequence);
  } else {
    return sequence;
  }
}

// `slots` can be iterated.
template <class T>
class RangeAdapter : public Adapter<T> {
 public:
  Ptr Load(Entity& entity, size_t slot) const final { return TargetOf(*At(entity, slot)); }
  void Store(Entity& entity, size_t slot, const Ptr& value) const final {
    TargetOf(*At(entity, slot)) = value;
  }

 protected:
  static auto& Items(Entity& entity) { return ItemsOf(Adapter<T>::SlotsOf(entity)); }
  static auto At(Entity& entity, size_t slot) {
    return std::next(Items(entity).begin(), static_cast<std::ptrdiff_t>(slot));
  }
};

// `slots` also grows and shrinks.
template <class T>
class GrowingAdapter : public RangeAdapter<T> {
 public:
  void Insert(Entity& entity, size_t slot, const Ptr& value) const final {
    typename Adapter<T>::Slots::value_type element;
    TargetOf(element) = value;
    if (slot == Items(entity).size()) return Items(entity).push_back(std::move(element));
    Items(entity).insert(At(entity, slot), std::move(element));
  }
  void Erase(Entity& entity, size_t slot) const final {
    if (slot + 1 == Items(entity).size()) return Items(entity).pop_back();
    Items(entity).erase(At(entity, slot));
  }
  bool Resize(Entity& entity, size_t length, Resizing how) const final {
    if (how == Resizing::kSize) Items(entity).resize(length);
    if constexpr (requires { Items(entity).reserve(length); }) {
      if (how == Resizing::kReserve) Items(entity).reserve(length);
      if (how == Resizing::kShrink) Items(entity).shrink_to_fit();
    }
    return true;
  }

 protected:
  using RangeAdapter<T>::At;
  using RangeAdapter<T>::Items;
};

template <class T>
class SequenceAdapter final : public GrowingAdapter<T> {
 public:
  SequenceAdapter() { this->lends_from_container = true; }

  void Inspect(Entity& entity, Sight& sight) const override {
    for (const Ptr& element : this->Items(entity)) sight.slots.push_back(AsStored(element));
  }
  Ptr* Borrow(Entity& entity, size_t slot, bool /*via_data*/, Address& kept) const override {
    Ptr* reference = &*RangeAdapter<T>::At(entity, slot);
    kept = AddressOf(reference);
    return reference;
  }
};

template <class AdapterType>
const TestType* Instance() {
  static const AdapterType adapter;
  return &adapter;
}

// The three families of types, each compiled apart. They give null for a type of another family.
const TestType* FindClassType(ObjectType type);
const TestType* FindContainerType(ObjectType type);
const TestType* FindStorageType(ObjectType type);

// Follows the rule of zero, and so stays put.
template <class Slots>
struct Settled : Entity {
  Slots slots = {};
  MEMORY_REFLECT_DERIVED(Settled, (Entity), slots);
};

template <class Slots, class Base = Entity>
struct Plain : Base {
  Slots slots = {};
  MEMORY_REFLECT_DERIVED(Plain, (Base), slots);
  MEMORY_MOVABLE(Plain);
};

// Reports its moves and its destruction. The sensor is last, so that the rest has moved before it.
template <class Slots, class Base = Entity>
struct Reporting : Base {
  Reporting() = default;
  Reporting(Reporting&& other) noexcept : Base(other) { Observer::current->MoveConstructed(*this); }
  ~Reporting() { Observer::current->Destroyed(*this); }

  Slots slots = {};
  MoveSensor sensor{*this};
  MEMORY_REFLECT_DERIVED(Reporting, (Base), slots, sensor);
  MEMORY_MOVABLE(Reporting);
};

}  // namespace Models
