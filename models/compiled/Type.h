#pragma once

// The types of a generated file.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <set>
#include <string>
#include <vector>

namespace Compiled {

struct Record;

enum class Kind : uint8_t {
  kLong,
  kString,
  kStruct,
  // These name an object of `record`.
  kPointer,
  kRoot,
  kRaw,
  kWeak,
  kFunction,
  // These hold values of `element`.
  kVector,
  kArray,  // From MakeArray.
  kInlineArray,
  kStdVector,
  kDeque,
  kList,
  kSet,
  kMap,
  kHashMap,
  kOptional,
  kUnique,
  kPair,
};

struct Type {
  Kind kind;
  const Type* element = nullptr;
  const Record* record = nullptr;
  // If it is not 0, the container always has this many elements, and they never change address.
  size_t fixed_size = 0;

  bool operator==(const Type&) const = default;

  [[nodiscard]] bool Is(std::initializer_list<Kind> kinds) const;
  [[nodiscard]] std::string Spelling() const;

  [[nodiscard]] bool IsRange() const { return kind >= Kind::kVector && kind <= Kind::kHashMap; }
  [[nodiscard]] bool IsContiguous() const { return IsRange() && kind <= Kind::kStdVector; }
  [[nodiscard]] bool IsIndexed() const { return IsRange() && kind <= Kind::kDeque; }
  [[nodiscard]] bool IsMap() const { return Is({Kind::kMap, Kind::kHashMap}); }
  [[nodiscard]] bool IsAssignable() const { return fixed_size == 0 || kind == Kind::kInlineArray; }

  // Whether the contract lets an element's address be kept outside the stack.
  [[nodiscard]] bool KeepsElementsInPlace() const;

  // This type, and all that a value of it contains.
  [[nodiscard]] std::set<const Type*> Parts() const;
  [[nodiscard]] bool HoldsManaged() const;
  // Whether the contract lets a local of this type live across a safe point.
  [[nodiscard]] bool IsSafeAsLocal() const;
};

struct Field {
  std::string name;
  const Type* type;
  bool is_private = false;
};

// A managed class, or a struct that is only ever a value.
struct Record {
  std::string name;
  const Record* base = nullptr;
  bool movable = false;
  bool polymorphic = false;
  std::vector<Field> fields = {};

  [[nodiscard]] bool IsA(const Record* other) const {
    return this == other || (base != nullptr && base->IsA(other));
  }
};

// Keeps one copy of each type, so that types compare by address.
class Types {
 public:
  const Type* Get(const Type& type);

 private:
  std::deque<Type> types_;
};

}  // namespace Compiled
