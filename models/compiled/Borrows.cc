// Statements that name an object or an element for the length of a block.

#include <fmt/core.h>

#include <utility>

#include "models/compiled/Writer.h"

namespace Compiled {
namespace {

constexpr size_t kMostTurns = 2500;
constexpr size_t kMostRoots = 60;

bool IsRoots(const Place& place) {
  return place.type->IsRange() && place.type->element->kind == Kind::kRoot;
}

bool CanFollow(const Place& place) {
  return place.type->Is({Kind::kPointer, Kind::kRoot, Kind::kRaw, Kind::kWeak});
}

}  // namespace

bool Writer::Follow(const Scope& scope, Block& block) {
  const auto place = ChoosePlace(scope, CanFollow);
  if (place && random_.Percent(50)) Fill(scope, *place, block);
  return place && FollowFrom(scope, *place, block);
}

bool Writer::FollowFrom(const Scope& scope, const Place& place, Block& block) {
  if (!CanFollow(place)) return false;
  const Record* const record = place.type->record;
  const Kind kind = place.type->kind;
  const std::string name = random_.Name('p');
  Object object = {name + "->", name, record};
  std::string test = fmt::format("{}* {} = {}", record->name, name, place.text);
  Scope inner = scope.Inner();
  if (kind == Kind::kRaw) {
    // Its target is reachable for good.
  } else if (kind == Kind::kWeak || random_.Percent(45)) {
    test = fmt::format("ObjectPtr<{}> {} = {}{}", record->name, name, place.text,
                       kind == Kind::kWeak ? ".Lock()" : "");
    object.address += ".Get()";
    inner.Add(Place{name, schema_.TypeOf({Kind::kPointer, nullptr, record}), true});
  } else {
    // Only the place holds the object.
    inner = scope.Borrowing(place.type);
    if (random_.Percent(35)) {
      test += ".Get()";
    } else {
      test = place.text;
      object = {place.text + "->", place.text + ".Get()", record};
    }
  }
  inner.Add(object);
  const Features features = kind == Kind::kRaw ? Only(Feature::kKeptPointer) : Features();
  block.push_back(Nest(fmt::format("if ({}) {{", test), Body(inner), name, features));
  return true;
}

// May fill the container first, since many start empty.
std::optional<Place> Writer::ChooseRange(const Scope& scope, Block& block, const Test& test) {
  // It often wants pointers that are stored outside their owner.
  std::optional<Place> range;
  for (const bool choosy : {random_.Percent(60), false}) {
    if (range) break;
    range = ChoosePlace(scope, [&](const Place& place) {
      return !IsRoots(place) && test(place) && !(choosy && place.type->IsSafeAsLocal());
    });
  }
  if (range && random_.Percent(range->type->IsIndexed() ? 25 : 70)) Fill(scope, *range, block);
  return range;
}

Writer::Block Writer::UseElement(Scope inner, const Place& range, const std::string& element,
                                 Block block) {
  const Place place = {element + (range.type->IsMap() ? ".second" : ""), range.type->element,
                       range.read_only || range.type->kind == Kind::kSet,
                       range.type->KeepsElementsInPlace() ? range.owner : ""};
  inner.Add(place);
  if (IsRoots(range)) {
    FollowFrom(inner, place, block);
    return block;
  }
  // A tight block names nothing but the element, so it gives the collector no other sight of the
  // owner, and the optimiser no reason to keep its address.
  if (!place.read_only && random_.Percent(60)) {
    inner.places.clear();
    inner.objects.clear();
    inner.Add(place);
    SafePoint(inner, block);
    if (random_.Percent(40)) Read(inner, block);
    StoreInto(inner, inner.places[random_.Below(inner.places.size())], block);
    return block;
  }
  const bool stops_first = random_.Percent(50);
  if (stops_first) SafePoint(inner, block);
  const bool used = random_.Percent(65) ? StoreInto(inner, place, block)
                                        : inner.depth < 5 && FollowFrom(inner, place, block);
  if (random_.Percent(stops_first ? 20 : 80)) SafePoint(inner, block);
  return used && random_.Percent(60) ? block : Body(inner, block);
}

bool Writer::VisitRoots(const Scope& scope, Block& block) {
  const auto roots = ChoosePlace(scope, IsRoots);
  if (!roots) return false;
  const std::string name = random_.Name('e');
  Scope inner = scope.Borrowing(roots->type);
  const bool all = random_.Percent(50);
  inner.repeated |= all;
  // A copy holds the object by itself, and leaves the block free to change the roots.
  if (!all && random_.Percent(60)) {
    inner = scope.Inner();
    const Record* const record = roots->type->element->record;
    inner.Add(Object{name + "->", name + ".Get()", record});
    block.push_back(Nest(fmt::format("if (ObjectPtr<{}> {} = AnyObject({}, {})) {{", record->name,
                                     name, roots->text, random_.Site()),
                         Body(inner), name));
  } else if (all) {
    block.push_back(Nest(fmt::format("for (auto& {} : {}) {{", name, roots->text),
                         UseElement(inner, *roots, name, {Guard(kMostRoots, "break")}), name));
  } else {
    const size_t site = random_.Site();
    block.push_back(Nest(fmt::format("if (auto* {} = Any({}, {})) {{", name, roots->text, site),
                         UseElement(inner, *roots, "(*" + name + ")", {}), name));
  }
  return true;
}

// A game's update loop. It keeps no address, so during the call only the method holds its object.
bool Writer::CallEachRoot(const Scope& scope, Block& block) {
  const auto roots = ChoosePlace(scope, IsRoots);
  if (!roots) return false;
  const std::string name = random_.Name('e');
  Scope inner = scope.Borrowing(roots->type).Borrowing(roots->type->element);
  inner.repeated = true;
  inner.objects = {{name + "->", name + ".Get()", roots->type->element->record}};
  Block body = {Guard(kMostRoots, "break"),
                {Role::kFixed, fmt::format("if (!{}) continue;", name)}};
  CallNew(inner, body);
  block.push_back(Nest(fmt::format("for (auto& {} : {}) {{", name, roots->text), body, name));
  return true;
}

// Nothing but a local holds this object, and the optimiser may drop the local.
bool Writer::UseNewObject(const Scope& scope, Block& block) {
  const Record* const record = random_.OneOf(schema_.Classes());
  const std::string name = random_.Name('p');
  Scope inner = scope.Inner();
  inner.Add(Object{name + "->", name + ".Get()", record});
  Block body;
  if (random_.Percent(50)) {
    CallNew(inner, body);
  } else {
    body = Body(inner);
  }
  block.push_back(
      Nest(fmt::format("if (ObjectPtr<{}> {} = {}) {{", record->name, name, NewObject(record)),
           body, name));
  return true;
}

bool Writer::Loop(const Scope& scope, Block& block) {
  const auto range =
      ChooseRange(scope, block, [](const Place& place) { return place.type->IsRange(); });
  if (!range) return false;
  struct Form {
    const char* open;
    const char* element;
    const char* close = "}";
    const char* leave = "break";
  };
  constexpr Form kRangeFor = {"for (auto& {0} : {1}) {{", "{0}"};
  std::vector<Form> forms = {
      kRangeFor,
      kRangeFor,
      {"for (auto {0} = {1}.begin(), {0}_end = {1}.end(); {0} != {0}_end; ++{0}) {{", "(*{0})"},
      {"std::for_each({1}.begin(), {1}.end(), [&](auto& {0}) {{", "{0}", "});", "return"}};
  if (range->type->IsIndexed()) {
    forms.push_back({"for (size_t {0} = {1}.size(); {0}-- > 0;) {{", "{1}[{0}]"});
  }
  if (range->type->IsContiguous()) {
    forms.push_back({"for (auto& {0} : std::span(Data({1}), {1}.size())) {{", "{0}"});
  }
  const Form form = random_.OneOf(forms);
  const std::string name = random_.Name('e');
  Scope inner = scope.Borrowing(range->type);
  inner.repeated = true;
  const std::string element = fmt::format(fmt::runtime(form.element), name, range->text);
  block.push_back(Nest(fmt::format(fmt::runtime(form.open), name, range->text),
                       UseElement(inner, *range, element, {Guard(kMostTurns, form.leave)}), name,
                       Only(Feature::kMemberLoop), form.close));
  return true;
}

// The counter does not start at zero, so an optimiser may keep only an address outside the object.
bool Writer::OffsetLoop(const Scope& scope, Block& block) {
  const bool inline_only = random_.Percent(80);
  const auto range = ChooseRange(scope, block, [&](const Place& place) {
    return inline_only ? place.type->kind == Kind::kInlineArray : place.type->IsIndexed();
  });
  if (!range) return false;
  const std::string name = random_.Name('n');
  Scope inner = scope.Borrowing(range->type);
  inner.repeated = true;
  inner.numbers.push_back(name);
  const std::string open = fmt::format(
      "for (long {0}_first = Far({2}), {0} = {0}_first, {0}_end = {0} + Opaque({1}.size()); "
      "{0} < {0}_end; ++{0}) {{",
      name, range->text, random_.Site());
  const std::string element = fmt::format("{0}[{1} - {1}_first]", range->text, name);
  block.push_back(Nest(open, UseElement(inner, *range, element, {Guard(kMostTurns, "break")}), name,
                       Only(Feature::kOffsetLoop)));
  return true;
}

bool Writer::Borrow(const Scope& scope, Block& block) {
  const auto place = ChooseRange(scope, block, [](const Place& each) {
    return each.type->IsRange() || each.type->Is({Kind::kString, Kind::kOptional, Kind::kUnique});
  });
  if (!place) return false;
  const std::string name = random_.Name('e');
  const Scope inner = scope.Borrowing(place->type);
  if (place->type->kind == Kind::kString) {
    Block body;
    SafePoint(inner, body);
    block.push_back(Nest(fmt::format("{{ std::string_view {} = {};", name, place->text),
                         Body(inner, body), name, Only(Feature::kBorrow),
                         fmt::format("Print(Digest({})); }}", name)));
    return true;
  }
  const char* form = "if (auto* {0} = {1} ? &*{1} : nullptr) {{";
  if (place->type->IsRange()) form = "if (auto* {0} = Any({1}, {2})) {{";
  if (place->type->IsContiguous() && random_.Percent(50)) {
    form = "if (auto* {0} = {1}.size() == 0 ? nullptr : &{1}[0] + Pick({1}.size(), {2})) {{";
  }
  const std::string open = fmt::format(fmt::runtime(form), name, place->text, random_.Site());
  Block body;
  if (random_.Percent(50)) Frames(inner, body);
  block.push_back(
      Nest(open, UseElement(inner, *place, "(*" + name + ")", body), name, Only(Feature::kBorrow)));
  return true;
}

bool Writer::Local(const Scope& scope, Block& block) {
  const Type* type = schema_.TypeOf({Kind::kPointer, nullptr, random_.OneOf(schema_.Classes())});
  const auto like =
      ChoosePlace(scope, [](const Place& place) { return place.type->IsAssignable(); });
  if (like && random_.Percent(60)) type = like->type;
  Scope inner = scope.Inner();
  inner.forbidden.safe_point |= !type->IsSafeAsLocal();
  const Place local = {random_.Name('v'), type};
  const std::string open =
      fmt::format("{{ {} {} = {};", type->Spelling(), local.text, Value(scope, type));
  inner.Add(local);
  Block body;
  if (random_.Percent(50)) Frames(inner, body);
  FollowFrom(inner, local, body);
  block.push_back(Nest(open, Body(inner, body), local.text, Only(Feature::kLocal),
                       fmt::format("Glance({}); }}", local.text)));
  return true;
}

}  // namespace Compiled
