#include "models/compiled/Scope.h"

#include <fmt/core.h>

#include <algorithm>

namespace Compiled {

Effects& Effects::operator+=(const Effects& other) {
  changes.insert(other.changes.begin(), other.changes.end());
  changes_anything |= other.changes_anything;
  safe_point |= other.safe_point;
  throws |= other.throws;
  return *this;
}

bool Effects::Overlaps(const Effects& forbidden) const {
  const auto is_forbidden = [&](const Type* type) { return forbidden.changes.contains(type); };
  return (safe_point && forbidden.safe_point) || (throws && forbidden.throws) ||
         (changes_anything && !forbidden.changes.empty()) ||
         std::ranges::any_of(changes, is_forbidden);
}

void Scope::Add(const Place& place) {
  const Type& type = *place.type;
  const auto add = [&](const std::string& suffix, const Type* part, bool stays) {
    Add(Place{place.text + suffix, part, place.read_only, stays ? place.owner : ""});
  };
  if (type.kind == Kind::kStruct) {
    for (const Field& field : type.record->fields) add("." + field.name, field.type, true);
  } else if (type.kind == Kind::kPair) {
    add(".second", type.element, true);
  } else if (type.fixed_size != 0) {
    add(fmt::format("[{}]", type.fixed_size - 1), type.element, type.KeepsElementsInPlace());
  }
  places.push_back(place);
}

void Scope::Add(const Object& object) {
  objects.push_back(object);
  for (const Record* record = object.record; record != nullptr; record = record->base) {
    const bool sees_private = object.address == "this" && record == object.record;
    for (const Field& field : record->fields) {
      if (field.is_private && !sees_private) continue;
      Add(Place{object.prefix + field.name, field.type, false,
                record->movable ? "" : object.address});
    }
  }
}

bool Scope::Try(const Effects& effects) const {
  if (effects.Overlaps(forbidden)) return false;
  Effects escaping = effects;
  // Where a function that may not throw does throw, it also catches.
  escaping.throws &= method != nullptr && !method->forbidden.throws;
  *done += escaping;
  return true;
}

Scope Scope::Inner() const {
  Scope inner = *this;
  ++inner.depth;
  return inner;
}

Scope Scope::Borrowing(const Type* type) const {
  Scope inner = Inner();
  // The storage of an inline array belongs to whatever holds the array.
  if (type->fixed_size == 0) inner.forbidden.changes.insert(type);
  return inner;
}

}  // namespace Compiled
