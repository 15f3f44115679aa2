#pragma once

// Slots kept in nested structs, standard wrappers and a container of the user's own.

#include <array>
#include <memory>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

#include "models/harness/types/Adapters.h"

namespace Models {

struct CArraySlots {
  Ptr& At(size_t slot) { return grid[slot / 2][slot % 2]; }

  Ptr grid[2][2];
  MEMORY_REFLECT(CArraySlots, grid);
};

class NestedSlots {
 public:
  Ptr& At(size_t slot) { return (slot < 2 ? near_ : far_.slots).At(slot % 2); }

 private:
  TwoPointers near_;
  Side far_;
  MEMORY_REFLECT(NestedSlots, near_, far_);
};

struct StdArraySlots {
  Ptr& At(size_t slot) { return items[slot]; }

  std::array<Ptr, 4> items;
  MEMORY_REFLECT(StdArraySlots, items);
};

struct PairSlots {
  Ptr& At(size_t slot) { return slot == 0 ? items.first : items.second; }

  std::pair<Ptr, Ptr> items;
  MEMORY_REFLECT(PairSlots, items);
};

struct TupleSlots {
  Ptr& At(size_t slot) {
    return slot == 0 ? get<0>(items) : slot == 1 ? get<3>(items) : get<2>(items).At(slot - 2);
  }

  std::tuple<Ptr, int, TwoPointers, Ptr> items;
  MEMORY_REFLECT(TupleSlots, items);
};

// For containers in which a slot may be absent. `Container` has Find(slot) and Store.
template <class Container>
struct SparseSlots {
  [[nodiscard]] StoredPointer Stored(size_t slot) const {
    const Ptr* found = container.Find(slot);
    return found != nullptr ? AsStored(*found) : StoredPointer{};
  }
  [[nodiscard]] Ptr Load(size_t slot) const {
    const Ptr* found = container.Find(slot);
    return found != nullptr ? *found : nullptr;
  }
  void Store(size_t slot, const Ptr& value) { container.Store(slot, value); }

  Container container;
  MEMORY_REFLECT(SparseSlots, container);
};

struct Optionals {
  [[nodiscard]] const Ptr* Find(size_t slot) const { return items[slot] ? &*items[slot] : nullptr; }
  void Store(size_t slot, const Ptr& value) {
    items[slot].reset();
    if (value) items[slot].emplace(value);
  }

  std::optional<Ptr> items[2];
  MEMORY_REFLECT(Optionals, items);
};

// An empty slot holds a number that would be a wild pointer.
struct Variants {
  static constexpr uint64_t kWildPointer = 0x1008;

  [[nodiscard]] const Ptr* Find(size_t slot) const {
    return slot == 0 ? std::get_if<Ptr>(&first) : std::get_if<Ptr>(&second);
  }
  void Store(size_t slot, const Ptr& value) {
    const auto assign = [&](auto& item) { value ? item = value : item = kWildPointer; };
    slot == 0 ? assign(first) : assign(second);
  }

  std::variant<Ptr, uint64_t> first;
  std::variant<std::monostate, uint64_t, Ptr> second;
  MEMORY_REFLECT(Variants, first, second);
};

struct Owned {
  Owned() = default;
  Owned(const Owned& other)
      : pair(other.pair ? std::make_unique<TwoPointers>(*other.pair) : nullptr) {}
  Owned(Owned&&) = default;
  Owned& operator=(Owned&&) = default;

  [[nodiscard]] const Ptr* Find(size_t slot) const { return pair ? &pair->At(slot) : nullptr; }
  void Store(size_t slot, const Ptr& value) {
    if (!pair) pair = std::make_unique<TwoPointers>();
    pair->At(slot) = value;
  }

  std::unique_ptr<TwoPointers> pair;
  MEMORY_REFLECT(Owned, pair);
};

// Has no reflection; the customisation point below traces it.
template <bool kDeclaredMovable>
struct Ring {
  // A borrow holds its owner only if tracing is given the container, and not just its elements.
  static constexpr bool kShowsItsContainer = kDeclaredMovable;

  Ptr& At(size_t slot) { return items[slot]; }

  std::vector<Ptr> items = std::vector<Ptr>(2);
};

}  // namespace Models

template <>
struct Memory::Reflection::Tracing<Models::Ring<false>> {
  static void Trace(Models::Ring<false>& ring, Tracer& trace) {
    for (Models::Ptr& item : ring.items) trace(item);
  }
};

template <>
struct Memory::Reflection::Tracing<Models::Ring<true>> {
  static constexpr bool kMovable = true;
  static void Trace(Models::Ring<true>& ring, Tracer& trace) { trace(ring.items); }
};
