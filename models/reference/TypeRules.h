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

// When the block behind an array, a Vector or a Function may move.
enum class StorageMoves : uint8_t { kNever, kByItself, kWithOwner };

struct TypeRules {
  Shape shape = Shape::kFixed;
  uint8_t slots = 0;  // When new.
  bool may_move = true;
  StorageMoves storage_moves = StorageMoves::kNever;
  bool reports_destruction = false;
  bool counts_elements = false;  // Each element of its storage reports its own destruction.
  bool weak_slots = false;
  bool in_container = false;  // The slots are in memory outside the managed heap.
};

extern const std::array<TypeRules, kObjectTypes> kTypeRules;

inline const TypeRules& RulesOf(ObjectType type) { return kTypeRules[static_cast<size_t>(type)]; }

constexpr bool HasStorage(Shape shape) { return shape >= Shape::kArray; }

}  // namespace Models
