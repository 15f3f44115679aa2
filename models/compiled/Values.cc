// Expressions.

#include <fmt/core.h>

#include "models/compiled/Writer.h"

namespace Compiled {

std::string Writer::Number(const Scope& scope) {
  if (!scope.numbers.empty() && random_.Percent(70)) return scope.numbers.back();
  if (random_.Percent(50)) return std::to_string(random_.Between(1, 1000)) + 'L';
  return fmt::format("Pick(1000, {})", random_.Site());
}

// The large counts put an array of 8-byte or 16-byte elements on either side of 16 KiB and 64 KiB.
size_t Writer::Count(const Scope& scope) {
  if (scope.repeated || schema_.HasLargeClass() || !random_.Percent(10)) {
    return random_.Between(random_.Percent(15) ? 1 : 3, scope.repeated ? 8 : 24);
  }
  return random_.OneOf<size_t>({300, 1020, 1030, 2040, 2050, 4100, 8200});
}

std::string Writer::NewObject(const Record* record) {
  std::vector<const Record*> kinds = schema_.Classes();
  std::erase_if(kinds, [&](const Record* kind) { return !kind->IsA(record); });
  return fmt::format("MakePtr<{}>()", random_.OneOf(kinds)->name);
}

// Something that converts to an ObjectPtr or a RootPtr of this type.
std::string Writer::Pointer(const Scope& scope, const Type* type) {
  const size_t choice = random_.Below(100);
  if (choice < 5) return type->Spelling() + "()";
  if (choice < 15) {
    if (const auto object = ChooseObject(scope, type->record)) {
      return fmt::format("PtrFromThis({})", object->address);
    }
  }
  const auto related = [&](const Place& place) {
    return place.type->Is({Kind::kPointer, Kind::kRoot}) &&
           (place.type->record->IsA(type->record) || type->record->IsA(place.type->record));
  };
  if (const auto place = choice < 35 ? ChoosePlace(scope, related) : std::nullopt) {
    if (place->type->record->IsA(type->record)) return place->text;
    return fmt::format("Cast<{}>({})", type->record->name, place->text);
  }
  return NewObject(type->record);
}

std::string Writer::Value(const Scope& scope, const Type* type) {
  if (type->Is({Kind::kPointer, Kind::kRoot})) return Pointer(scope, type);
  if (type->kind != Kind::kUnique && random_.Percent(type->kind == Kind::kStruct ? 80 : 25)) {
    const auto same = [&](const Place& place) { return place.type == type; };
    if (const auto place = ChoosePlace(scope, same)) return place->text;
  }
  const std::string spelling = type->Spelling();
  if (type->Is({Kind::kRaw, Kind::kWeak})) {
    const bool raw = type->kind == Kind::kRaw;
    if (!Uses(raw ? Feature::kKeptPointer : Feature::kWeak))
      return raw ? "nullptr" : spelling + "()";
    const auto object = ChooseObject(scope, type->record);
    const std::string address = object ? object->address : NewObject(type->record) + ".Get()";
    // The target of a weak pointer is kept too, or the output would depend on when it dies.
    if (!raw) return fmt::format("{}(PtrFromThis(Keep({})))", spelling, address);
    return fmt::format("{}({})", type->record->movable ? "Pin" : "Keep", address);
  }
  if (type->kind == Kind::kLong) return Number(scope);
  if (type->kind == Kind::kString) {
    // On both sides of the length that fits inside the string.
    const auto length = random_.OneOf({3, 15, 16, 200});
    return fmt::format("Text({}, {})", length, random_.Site());
  }
  if (type->element == nullptr || type->IsMap() || type->kind == Kind::kSet) return spelling + "()";
  if (type->kind == Kind::kArray) {
    return fmt::format("MakeArray<{}>({})", type->element->Spelling(), Count(scope));
  }

  Scope inner = scope;
  inner.repeated = true;
  const std::string element = Value(inner, type->element);
  switch (type->kind) {
    case Kind::kInlineArray:
      return fmt::format("{}{{{{{}}}}}", spelling, element);
    case Kind::kOptional:
      return fmt::format("{}(std::in_place, {})", spelling, element);
    case Kind::kUnique:
      return fmt::format("std::make_unique<{}>({})", type->element->Spelling(), element);
    case Kind::kPair:
      return fmt::format("{}({}, {})", spelling, Number(scope), element);
    default:
      return fmt::format("{}({}, {})", spelling, Count(scope), element);
  }
}

}  // namespace Compiled
