// Statements whose block runs later. Whatever it captures is made reachable in the same line, so
// that no reduction can part the two.

#include <fmt/core.h>

#include <algorithm>

#include "models/compiled/Writer.h"

namespace Compiled {
namespace {

constexpr size_t kMostCalls = 100;

std::string Kept(const Object& object) {
  return fmt::format("{}({})", object.record->movable ? "Pin" : "Keep", object.address);
}

bool IsFunction(const Place& place) { return place.type->kind == Kind::kFunction; }

}  // namespace

// A callback runs only where nothing is borrowed, so its block may do anything but throw.
Node Writer::Deferred(const std::string& open, const std::string& close, Feature feature,
                      const std::function<void(Scope&)>& capture) {
  Effects done;
  Scope scope = Outermost(done);
  scope.depth = 3;
  scope.repeated = true;
  capture(scope);
  Block block;
  if (feature == Feature::kFunction) block.push_back(Guard(kMostCalls, "return self"));
  if (scope.objects.empty()) {
    StoreInto(scope, scope.places.back(), block);
  } else {
    block.push_back(Line(fmt::format("Print(Id({}));", scope.objects.back().address)));
  }
  if (random_.Percent(50)) Store(scope, block);
  return {Role::kDeferred, open, Body(scope, block), close, "", Only(feature)};
}

bool Writer::KeepThis(const Scope& scope, Block& block) {
  const auto self = std::ranges::find(scope.objects, "this", &Object::address);
  if (self == scope.objects.end()) return false;
  block.push_back(Deferred(Kept(*self) + ", Later([this] {", "});", Feature::kKeptThis,
                           [&](Scope& later) { later.Add(*self); }));
  return true;
}

bool Writer::KeepPointer(const Scope& scope, Block& block) {
  const auto object = ChooseObject(scope);
  if (!object) return false;
  const std::string name = random_.Name('r');
  block.push_back(
      Deferred(fmt::format("Later([{} = {}] {{", name, Kept(*object)), "});", Feature::kKeptPointer,
               [&](Scope& later) { later.Add(Object{name + "->", name, object->record}); }));
  block.back().declares = name;
  return true;
}

bool Writer::KeepPart(const Scope& scope, Block& block) {
  const auto part = ChoosePlace(scope, [](const Place& place) { return !place.owner.empty(); });
  if (!part) return false;
  const std::string name = random_.Name('r');
  std::string address = "&" + part->text;
  Place kept = {"(*" + name + ")", part->type};
  if (part->type->KeepsElementsInPlace() && random_.Percent(70)) {
    address = fmt::format(fmt::runtime(random_.OneOf({"Data({})", "&{}[0]"})), part->text);
    kept = {fmt::format("{}[{}]", name, random_.Below(part->type->fixed_size)),
            part->type->element};
  }
  block.push_back(Deferred(fmt::format("Keep({}), Later([{} = {}] {{", part->owner, name, address),
                           "});", Feature::kKeptPointer, [&](Scope& later) { later.Add(kept); }));
  block.back().declares = name;
  return true;
}

bool Writer::KeepRoot(const Scope& scope, Block& block) {
  const auto object = ChooseObject(scope);
  if (!object) return false;
  const std::string name = random_.Name('r');
  block.push_back(Deferred(
      fmt::format("Later([{} = Root({})] {{", name, object->address), "});", Feature::kKeptRoot,
      [&](Scope& later) { later.Add(Object{name + "->", name + ".Get()", object->record}); }));
  block.back().declares = name;
  return true;
}

bool Writer::StartCoroutine(const Scope& scope, Block& block) {
  const auto object = ChooseObject(scope);
  if (!object) return false;
  const std::string name = random_.Name('r');
  block.push_back(
      Deferred(fmt::format("Start([]({}* {}) -> Task {{ for (;;) {{ co_await NextFire();",
                           object->record->name, name),
               fmt::format("}} }}({}));", Kept(*object)), Feature::kKeptPointer, [&](Scope& later) {
                 later.in_coroutine = true;
                 later.Add(Object{name + "->", name, object->record});
               }));
  block.back().declares = name;
  return true;
}

bool Writer::BindFunction(const Scope& scope, Block& block) {
  const auto place = ChoosePlace(scope, IsFunction);
  if (!place || place->read_only || !scope.Try({{place->type}})) return false;
  const Record* const record = place->type->record;
  const std::string name = random_.Name('p');
  const std::string bound = Pointer(scope, schema_.TypeOf({Kind::kPointer, nullptr, record}));
  block.push_back(Deferred(
      fmt::format(
          "{0} = Bind([](ObjectPtr<{1}> self, long work) {{ if (auto {2} = self; {2} && work) {{",
          place->text, record->name, name),
      fmt::format("}} return self; }}, ObjectPtr<{}>({}));", record->name, bound),
      Feature::kFunction,
      [&](Scope& later) { later.Add(Object{name + "->", name + ".Get()", record}); }));
  block.back().declares = name;
  return true;
}

bool Writer::CallFunction(const Scope& scope, Block& block) {
  const auto place = ChoosePlace(scope, IsFunction);
  // The copy would be a local of the coroutine.
  if (!place || scope.in_coroutine || !scope.Try({.changes_anything = true, .safe_point = true})) {
    return false;
  }
  block.push_back(Line(fmt::format("if (auto copy = {}) Print(Id(copy(1)));", place->text),
                       Only(Feature::kFunction)));
  return true;
}

bool Writer::Fire(const Scope& scope, Block& block) {
  const bool has_timers =
      Uses(Feature::kKeptThis) || Uses(Feature::kKeptPointer) || Uses(Feature::kKeptRoot);
  if (!has_timers || !scope.Try({.changes_anything = true, .safe_point = true})) return false;
  block.push_back(Line(scope.repeated ? "if (!Spent(5)) Fire();" : "Fire();"));
  return true;
}

}  // namespace Compiled
