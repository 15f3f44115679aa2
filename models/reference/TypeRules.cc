#include "models/reference/TypeRules.h"

namespace Models {
namespace {

constexpr TypeRules StateRules(ObjectType type) {
  using enum ObjectType;
  using enum StorageMoves;
  switch (type) {
    // MEMORY_MOVABLE, on the class or on a polymorphic base.
    case kLeaf:
      return {};
    case kLink:
    case kNamed:
    case kAligned16:
    case kAligned4096:
      return {.slots = 1};
    case kNode:
    case kSecondBase:
    case kMidBase:
    case kVirtualBase:
    case kSideHolder:
    case kPair:
    case kOptional:
    case kVariant:
      return {.slots = 2};
    case kCArray:
    case kNested:
    case kStdArray:
    case kTuple:
      return {.slots = 4};
    case kWatcher:
      return {.slots = 2, .weak_slots = true};
    case kTracked:
    case kActor:
    case kMonster:
      return {.slots = 2, .reports_destruction = true};
    case kAligned64:
      return {.slots = 1, .reports_destruction = true};
    case kUniquePtr:
    case kMovableCustom:
      return {.slots = 2, .in_container = true};
    case kMap:
    case kUnorderedMap:
    case kDeep:
      return {.slots = 4, .in_container = true};
    case kStdVector:
    case kList:
    case kStack:
      return {.shape = Shape::kSequence, .in_container = true};
    case kSet:
    case kUnorderedSet:
    case kKeyMap:
    case kUnorderedKeyMap:
    case kPriorityQueue:
      return {.slots = 4, .reports_destruction = true, .in_container = true};

    // Not MEMORY_MOVABLE.
    case kSelfPointing:
      return {.slots = 1, .may_move = false};
    case kFile:
    case kDoor:
    case kPolymorphic:
      return {.slots = 2, .may_move = false, .reports_destruction = true};
    case kDeque:
    case kQueue:
    case kFixedStdVector:
      return {.shape = Shape::kSequence, .may_move = false, .in_container = true};

    // MEMORY_IMMOVABLE; a std::function; a member that is not listed; too large for any pool.
    case kAnchored:
    case kListener:
    case kUnlisted:
    case kFarBase:
    case kLarge:
      return {.slots = 2, .may_move = false};
    // An inherited MEMORY_IMMOVABLE.
    case kAnchoredChild:
      return {.slots = 2, .may_move = false, .reports_destruction = true};
    // Tracing that promises nothing about moving.
    case kCustom:
      return {.slots = 2, .may_move = false, .in_container = true};

    // An array moves only if its element is MEMORY_MOVABLE, and a closure never does.
    case kPointerArray:
    case kByteArray:
      return {.shape = Shape::kArray};
    case kAlignedArray:
      return {.shape = Shape::kArray, .storage_moves = kByItself};
    case kRecordArray:
      return {.shape = Shape::kArray, .storage_moves = kByItself, .counts_elements = true};
    case kVector:
      return {.shape = Shape::kVector, .storage_moves = kWithOwner};
    case kRecordVector:
      return {.shape = Shape::kVector, .storage_moves = kWithOwner, .counts_elements = true};
    case kFixedVector:
      return {.shape = Shape::kVector, .may_move = false, .storage_moves = kWithOwner};
    case kVectorOwner:
      return {.shape = Shape::kVector,
              .storage_moves = kWithOwner,
              .reports_destruction = true,
              .counts_elements = true};
    case kFunctionOwner:
      return {.shape = Shape::kFunction, .reports_destruction = true};
    case kFunction:
      return {.shape = Shape::kFunction};
    case kWeakFunction:
      return {.shape = Shape::kFunction, .weak_slots = true};
  }
  return {};
}

}  // namespace

constexpr std::array<TypeRules, kObjectTypes> kTypeRules = [] {
  std::array<TypeRules, kObjectTypes> rules;
  for (size_t i = 0; i < kObjectTypes; ++i) rules[i] = StateRules(static_cast<ObjectType>(i));
  return rules;
}();

}  // namespace Models
