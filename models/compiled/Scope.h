#pragma once

// What a statement may name, and what it may not do. This is where programs are kept legal: while
// a statement borrows from a container, or relies on a pointer to hold an object, nothing inside it
// may change any value of that type.

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "models/compiled/Type.h"

namespace Compiled {

struct Effects {
  std::set<const Type*> changes = {};
  bool changes_anything = false;  // It runs a callback.
  bool safe_point = false;
  bool throws = false;

  bool operator==(const Effects&) const = default;
  Effects& operator+=(const Effects& other);
  [[nodiscard]] bool Overlaps(const Effects& forbidden) const;
};

// An expression that can be assigned to, or at least read.
struct Place {
  std::string text;
  const Type* type;
  bool read_only = false;
  // If the address may be kept outside the stack: a raw pointer to the object that owns it.
  std::string owner = {};
};

// An object that stays reachable throughout the scope.
struct Object {
  std::string prefix;   // Comes before a member's name.
  std::string address;  // A raw pointer to it.
  const Record* record;
};

struct Method {
  std::string name;
  const Record* owner;
  const Type* parameter;  // The second, which may be null. The first is a number.
  bool by_reference;
  Effects forbidden;
  Effects effects = {};
  bool recursive = false;
  bool finished = false;
};

struct Scope {
  // In each list the latest is last.
  std::vector<Place> places;
  std::vector<Object> objects;
  std::vector<std::string> numbers;

  Effects forbidden = {.throws = true};
  Effects* done = nullptr;  // Collects the effects of the function that is being written.
  Method* method = nullptr;
  size_t depth = 0;
  bool repeated = false;  // It may run many times, so it makes nothing large.
  bool in_coroutine = false;
  bool in_focus = false;  // It is inside a statement of the program's focus.

  // Also adds the parts of the place that need no test to reach, such as the fields of a struct.
  void Add(const Place& place);
  void Add(const Object& object);

  // If the effects are allowed here, records them and gives true.
  [[nodiscard]] bool Try(const Effects& effects) const;
  [[nodiscard]] Scope Inner() const;
  [[nodiscard]] Scope Borrowing(const Type* type) const;
};

}  // namespace Compiled
