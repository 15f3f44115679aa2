#pragma once

// What the documented rules say about each test type, worked out from its definition and not
// asked of the library.

#include <array>
#include <cstddef>
#include <cstdint>

#include "models/program/Vocabulary.h"

namespace Models {

enum class Shape : uint8_t {
  kFixed,     // A set number of slots.
  kSequence,  // A standard container that grows and shrinks.
  kArray,     // The slots are in a managed array, which copies share.
  kVector,    // The slots are in managed storage of its own, replaced as it grows.
  kFunction,  // The one slot is in a managed closure, which copies share.
};

struct TypeRules {
  Shape shape = Shape::kFixed;
  uint8_t slots = 0;  // When new.
  bool may_move = true;
  bool reports_destruction = false;  // For a type with storage: each element does.
  bool weak_slots = false;
};

extern const std::array<TypeRules, kObjectTypes> kTypeRules;

inline const TypeRules& RulesOf(ObjectType type) { return kTypeRules[static_cast<size_t>(type)]; }

constexpr bool HasStorage(Shape shape) { return shape >= Shape::kArray; }

}  // namespace Models
