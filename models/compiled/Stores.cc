// Statements that read or change a place.

#include <fmt/core.h>

#include <algorithm>

#include "models/compiled/Writer.h"

namespace Compiled {
namespace {

// The features of a statement that stores a value of this type.
Features Storing(const Type* type) {
  Features features;
  for (const Type* const part : type->Parts()) {
    if (part->kind == Kind::kRaw) features |= Only(Feature::kKeptPointer);
    if (part->kind == Kind::kWeak) features |= Only(Feature::kWeak);
  }
  // A container of raw pointers says little, unless the statement stores one.
  if (type->element != nullptr || type->kind == Kind::kStruct) features.reset();
  return type->HoldsManaged() ? features | Only(Feature::kPointerStore) : features;
}

bool IsResizable(const Place& place) {
  return !place.read_only && place.type->IsRange() && place.type->fixed_size == 0 &&
         place.type->kind != Kind::kArray;
}

// An expression that gives a number for a value of this type, or nothing.
std::string KeyOf(const Type* type, const std::string& value) {
  if (type->kind == Kind::kLong) return value;
  if (type->kind == Kind::kString) return fmt::format("Digest({})", value);
  if (type->Is({Kind::kPointer, Kind::kRoot, Kind::kRaw})) return fmt::format("Id({})", value);
  return type->IsRange() ? fmt::format("long({}.size())", value) : "";
}

}  // namespace

bool Writer::Read(const Scope& scope, Block& block) {
  if (const auto object = random_.Percent(25) ? ChooseObject(scope) : std::nullopt) {
    block.push_back(Line(fmt::format("Print(Id({}));", object->address)));
    return true;
  }
  const auto place =
      ChoosePlace(scope, [](const Place& each) { return !KeyOf(each.type, each.text).empty(); });
  if (place) block.push_back(Line(fmt::format("Print({});", KeyOf(place->type, place->text))));
  return place.has_value();
}

bool Writer::Store(const Scope& scope, Block& block) {
  const bool of_pointer = random_.Percent(50);
  const auto place = ChoosePlace(
      scope, [&](const Place& each) { return !of_pointer || each.type->kind == Kind::kPointer; });
  return place && StoreInto(scope, *place, block);
}

bool Writer::StoreInto(const Scope& scope, const Place& place, Block& block) {
  if (place.read_only || !place.type->IsAssignable() || !scope.Try({place.type->Parts()})) {
    return false;
  }
  std::string value = Value(scope, place.type);
  if (value == place.text) return false;
  if (place.type->kind == Kind::kLong && random_.Percent(60) && scope.Try({.safe_point = true})) {
    value = fmt::format("Slowly({})", value);
  }
  block.push_back(Line(fmt::format("{} = {};", place.text, value), Storing(place.type)));
  return true;
}

bool Writer::Grow(const Scope& scope, Block& block) {
  const auto place = ChoosePlace(scope, IsResizable);
  if (!place || !scope.Try({place->type->Parts()})) return false;
  const Type& type = *place->type;
  if (type.IsMap() || type.kind == Kind::kSet || random_.Percent(30)) {
    return Fill(scope, *place, block);
  }
  const auto form = random_.OneOf<const char*>({"{0}.push_back({1});", "{0}.push_back({1});",
                                                "{0}.insert({0}.begin(), {1});",
                                                "{0}.resize({0}.size() + {2}, {1});"});
  Scope inner = scope;
  inner.repeated = true;
  const std::string value = Value(inner, type.element);
  block.push_back(Line(fmt::format(fmt::runtime(form), place->text, value, Count(scope)),
                       Storing(type.element)));
  return true;
}

// Gives a container some elements, or an empty place a value.
bool Writer::Fill(const Scope& scope, const Place& place, Block& block) {
  if (!IsResizable(place)) return place.type->fixed_size == 0 && StoreInto(scope, place, block);
  if (!scope.Try({place.type->Parts()})) return false;
  const Type& type = *place.type;
  const std::string index = random_.Name('n');
  Scope inner = scope.Inner();
  inner.repeated = true;
  inner.numbers.push_back(index);
  const bool of_objects = type.element->Is({Kind::kPointer, Kind::kRoot});
  const std::string value =
      of_objects ? NewObject(type.element->record) : Value(inner, type.element);
  const char* form = type.kind == Kind::kSet ? "{0}.insert({1});" : "{0}.push_back({1});";
  if (type.IsMap()) form = "{0}.insert_or_assign({2}, {1});";
  Block body = {
      Line(fmt::format(fmt::runtime(form), place.text, value, index), Storing(type.element))};
  // Garbage between the survivors leaves their pools sparse.
  if (random_.Percent(40)) body.push_back(Line("Garbage(30000);"));
  const size_t count = std::min<size_t>(Count(scope), of_objects ? 2050 : 8200);
  block.push_back(
      Nest(fmt::format("for (long {0} = 0; {0} < {1}; ++{0}) {{", index, count), body, index));
  return true;
}

bool Writer::Shrink(const Scope& scope, Block& block) {
  const auto place = ChoosePlace(scope, IsResizable);
  if (!place || !scope.Try({place->type->Parts()})) return false;
  const char* form = "if (!{0}.empty()) {0}.erase(Somewhere({0}, {1}));";
  if (random_.Percent(20)) form = "{0}.clear();";
  if (place->type->IsIndexed() && random_.Percent(40)) {
    form = random_.OneOf({"if (!{0}.empty()) {0}.pop_back();", "{0}.resize({0}.size() / 2);",
                          "{0}.shrink_to_fit();"});
  }
  block.push_back(Line(fmt::format(fmt::runtime(form), place->text, random_.Site())));
  return true;
}

bool Writer::Transfer(const Scope& scope, Block& block) {
  const auto movable = [](const Place& place) {
    return !place.read_only && place.type->IsAssignable() && place.type->HoldsManaged();
  };
  const auto partners = [&](const Place& one, const Place& other) {
    return movable(one) && movable(other) && one.type == other.type && one.text != other.text;
  };
  const auto to = ChoosePlace(scope, [&](const Place& place) {
    return std::ranges::any_of(scope.places,
                               [&](const Place& other) { return partners(place, other); });
  });
  if (!to) return false;
  const auto from = ChoosePlace(scope, [&](const Place& place) { return partners(*to, place); });
  if (!from || !scope.Try({to->type->Parts()})) return false;
  // Two names may be one place, and what was moved from is given a value before it is read.
  const char* form = random_.OneOf({"if (&{0} != &{1}) std::swap({0}, {1});",
                                    "if (&{0} != &{1}) {0} = std::move({1}), {1} = {2}();"});
  if (IsResizable(*to) && random_.Percent(40)) {
    const bool splice = to->type->kind == Kind::kList && random_.Percent(50);
    form = splice ? "if (&{0} != &{1}) {0}.splice({0}.end(), {1});" : "{0}.swap({1});";
  }
  if (random_.Percent(40)) Fill(scope, *from, block);
  block.push_back(Line(fmt::format(fmt::runtime(form), to->text, from->text, to->type->Spelling()),
                       Only(Feature::kTransfer)));
  return true;
}

// Only algorithms that keep their temporaries on the stack: std::stable_sort does not.
bool Writer::Rearrange(const Scope& scope, Block& block) {
  const auto range = ChooseRange(scope, block, [](const Place& place) {
    const Type& type = *place.type;
    return !place.read_only && type.IsIndexed() && type.element->IsSafeAsLocal() &&
           !KeyOf(type.element, "x").empty();
  });
  if (!range || !scope.Try({range->type->element->Parts()})) return false;
  const Type* const element = range->type->element;
  struct Form {
    const char* open;
    const char* close;
  };
  std::vector<Form> forms = {
      {"std::sort({0}, [](const auto& x, const auto& y) {{", "return {1} > {2}; }});"},
      {"std::partition({0}, [](const auto& x) {{", "return {1} % 2 == 0; }});"},
      {"std::make_heap({0}, [](const auto& x, const auto& y) {{", "return {1} < {2}; }});"},
      {"std::reverse({0}), std::for_each({0}, [](const auto& x) {{", "Print({1}); }});"},
      {"std::transform({0}, {3}.begin(), [](auto x) {{", "return x; }});"}};
  if (IsResizable(*range) && scope.Try({{range->type}})) {
    forms.push_back({"{3}.erase(std::remove_if({0}, [](const auto& x) {{",
                     "return {1} % 3 == 0; }}), {3}.end());"});
  }
  const Form form = random_.OneOf(forms);
  const auto fill_in = [&](const char* text) {
    return fmt::format(fmt::runtime(text), fmt::format("{0}.begin(), {0}.end()", range->text),
                       KeyOf(element, "x"), KeyOf(element, "y"), range->text);
  };
  Block body;
  SafePoint(scope, body);
  block.push_back(
      Nest(fill_in(form.open), body, "", Only(Feature::kAlgorithm), fill_in(form.close)));
  return true;
}

}  // namespace Compiled
