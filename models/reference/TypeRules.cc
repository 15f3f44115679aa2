#include "models/reference/TypeRules.h"

#include <deque>
#include <type_traits>

namespace Models {
namespace {

constexpr TypeRules StateRules(ObjectType type) {
  using enum ObjectType;
  switch (type) {
    // Trivially copyable and destructible, or made only of parts that move safely.
    case kLeaf:
      return {};
    case kLink:
    case kNamed:
    case kAligned16:
    case kAligned4096:
    case kSelfPointing:
      return {.slots = 1};
    case kNode:
    case kSecondBase:
    case kVirtualBase:
    case kSideHolder:
    case kPair:
    case kOptional:
    case kVariant:
    case kUniquePtr:
    case kMovableCustom:
      return {.slots = 2};
    case kCArray:
    case kNested:
    case kStdArray:
    case kTuple:
    case kMap:
    case kUnorderedMap:
    case kDeep:
      return {.slots = 4};
    case kStdVector:
    case kList:
    case kStack:
      return {.shape = Shape::kSequence};
    case kWatcher:
      return {.slots = 2, .weak_slots = true};

    // A nothrow move constructor beside the destructor, or MEMORY_MOVABLE.
    case kTracked:
    case kActor:
    case kMonster:
      return {.slots = 2, .reports_destruction = true};
    case kAligned64:
      return {.slots = 1, .reports_destruction = true};
    case kSet:
    case kUnorderedSet:
    case kKeyMap:
    case kUnorderedKeyMap:
    case kPriorityQueue:
      return {.slots = 4, .reports_destruction = true};

    // MEMORY_IMMOVABLE; a std::function; a member that is not listed; tracing that promises
    // nothing about moving; too large for any pool.
    case kAnchored:
    case kListener:
    case kUnlisted:
    case kCustom:
    case kFarBase:
    case kLarge:
      return {.slots = 2, .may_move = false};
    // In libstdc++ a deque's move constructor allocates, so its holder has none that is nothrow.
    case kDeque:
    case kQueue:
      return {.shape = Shape::kSequence,
              .may_move = std::is_nothrow_move_constructible_v<std::deque<int>>};
    // An inherited MEMORY_IMMOVABLE; or a destructor with no move constructor, here or in a member.
    case kAnchoredChild:
    case kFile:
    case kDoor:
    case kPolymorphic:
      return {.slots = 2, .may_move = false, .reports_destruction = true};

    case kPointerArray:
    case kAlignedArray:
    case kByteArray:
      return {.shape = Shape::kArray};
    case kRecordArray:
      return {.shape = Shape::kArray, .reports_destruction = true};
    case kVector:
      return {.shape = Shape::kVector};
    case kRecordVector:
      return {.shape = Shape::kVector, .reports_destruction = true};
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
