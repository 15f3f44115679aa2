// Safe points, calls, exceptions and threads.

#include <fmt/core.h>

#include "models/compiled/Writer.h"

namespace Compiled {
namespace {

constexpr size_t kMostRecursiveCalls = 60;
constexpr size_t kOverTheNursery = 4'300'000;

// On both sides of a pool, which is 64 KiB, and of what makes a young cycle due, which is 4 MiB.
size_t GarbageBytes(Random& random) {
  return random.OneOf<size_t>({60'000, 70'000, 1'500'000, 4'100'000, kOverTheNursery});
}

}  // namespace

bool Writer::SafePoint(const Scope& scope, Block& block) {
  if (!scope.Try({.safe_point = true})) return false;
  // Most are a busy frame, since only that starts a young cycle.
  const bool busy = random_.Percent(55);
  if (busy || random_.Percent(60)) {
    block.push_back(
        Line(fmt::format("Garbage({});", busy ? kOverTheNursery : GarbageBytes(random_))));
  }
  const char* const call =
      busy ? random_.OneOf({"Step()", "Step(Micros(1000))"})
           : random_.OneOf({"Step()", "Step(Micros(20))", "Step(Micros(0))", "Collect()",
                            "Collect({.move_all = true})", "Safepoint()", "Block()"});
  block.push_back(Line(fmt::format("if (MayCollect()) {};", call)));
  return true;
}

// A stretch of a game's main loop, in which objects grow old and freed memory is used again.
bool Writer::Frames(const Scope& scope, Block& block) {
  Block body;
  if (random_.Percent(15)) body.push_back(Line("Hoard(5000000);"));
  if (!SafePoint(scope, body)) return false;
  block.push_back(Nest(
      fmt::format("for (int frame = 0; frame < {}; ++frame) {{", random_.Between(2, 6)), body));
  return true;
}

bool Writer::Repeat(const Scope& scope, Block& block) {
  const std::string name = random_.Name('n');
  Scope inner = scope.Inner();
  inner.repeated = true;
  inner.numbers.push_back(name);
  const size_t count = random_.Between(2, 12);
  block.push_back(Nest(fmt::format("for (long {0} = 0; {0} < {1}; ++{0}) {{", name, count),
                       Body(inner, {Guard(200, "break")}), name));
  return true;
}

// Written for its first caller, so it does nothing that is forbidden there.
Method& Writer::NewMethod(const Scope& caller, const Record* owner, bool brief) {
  Method& method =
      methods_.emplace_back(random_.Name('m'), owner, nullptr, false, caller.forbidden);
  Scope scope = Outermost(method.effects);
  scope.forbidden = caller.forbidden;
  scope.method = &method;
  scope.depth = caller.depth;
  scope.repeated = caller.repeated;
  scope.numbers = {"number"};
  std::string parameters = "long number";
  const auto argument = ChoosePlace(caller, [](const Place& place) { return !place.read_only; });
  if (argument && !brief && !caller.in_coroutine && random_.Percent(35)) {
    method.parameter = argument->type;
    method.by_reference = argument->type->kind != Kind::kPointer || random_.Percent(30);
    parameters +=
        fmt::format(", {}{} other", argument->type->Spelling(), method.by_reference ? "&" : "");
    scope.Add(Place{"other", argument->type});
  }
  scope.Add(Object{"this->", "this", owner});

  // In a method's last statement, the optimiser has no later use for `this`.
  const bool ends_with_focus = brief || random_.Percent(50);
  Block body = ends_with_focus && random_.Percent(brief ? 70 : 40) ? Block() : Body(scope.Inner());
  if (ends_with_focus) AddStatement(scope.Inner(), body, true);
  // Not a guard that a reduction may remove, since the stack would overflow.
  if (method.recursive)
    body.insert(body.begin(), {Role::kFixed, Guard(kMostRecursiveCalls, "return").open});
  const char* prefix = random_.Percent(75) ? "[[gnu::noinline]] " : "";
  if (owner->polymorphic && random_.Percent(40)) prefix = "virtual ";
  schema_.DeclareMethod(
      *owner, {Role::kEcho, fmt::format("{}void {}({});", prefix, method.name, parameters)});
  definitions_.push_back({Role::kDeclaration,
                          fmt::format("void {}::{}({}) {{", owner->name, method.name, parameters),
                          body, "}", method.name});
  method.finished = true;
  return method;
}

void Writer::CallNew(const Scope& scope, Block& block) {
  const Object& object = scope.objects.back();
  const Method& method = NewMethod(scope, object.record, true);
  if (!scope.Try(method.effects)) return;
  // A call among the arguments would leave the object's address in a register that is saved.
  block.push_back(Line(fmt::format("{}{}({});", object.prefix, method.name, random_.Below(1000))));
}

bool Writer::Call(const Scope& scope, Block& block) {
  const auto object = ChooseObject(scope);
  if (!object) return false;
  Method* method = nullptr;
  if (!methods_.empty() && random_.Percent(35)) method = &methods_[random_.Below(methods_.size())];
  if (method == nullptr || !object->record->IsA(method->owner))
    method = &NewMethod(scope, object->record, false);
  // The effects of a method that is still being written are known only to be allowed at its start.
  const bool recursion = !method->finished;
  if (recursion && (method != scope.method || scope.forbidden != method->forbidden)) return false;

  std::string arguments = Number(scope);
  if (method->parameter != nullptr) {
    std::vector<Place> fitting = scope.places;
    std::erase_if(fitting, [&](const Place& place) {
      return place.type != method->parameter || place.read_only;
    });
    if (fitting.empty() || scope.in_coroutine) return false;
    arguments += ", " + random_.OneOf(fitting).text;
  }
  if (!scope.Try(method->effects)) return false;
  method->recursive |= recursion;
  block.push_back(Line(fmt::format("{}{}({});", object->prefix, method->name, arguments)));
  return true;
}

bool Writer::Catch(const Scope& scope, Block& block) {
  Scope inner = scope.Inner();
  inner.forbidden.throws = false;
  Block body = Body(inner);
  Throw(inner, body);
  block.push_back(Nest("try {", body, "", Only(Feature::kException),
                       "} catch (const Trouble&) { Print(-1); }"));
  return true;
}

bool Writer::Throw(const Scope& scope, Block& block) {
  if (!scope.Try({.throws = true})) return false;
  block.push_back(Line(fmt::format("if (Pick(4, {}) == 0) throw Trouble();", random_.Site()),
                       Only(Feature::kException)));
  return true;
}

bool Writer::Thread(const Scope& scope, Block& block) {
  if (!scope.Try({.safe_point = true})) return false;
  Scope inner = scope.Inner();
  inner.forbidden.throws = true;
  Block body = Body(inner);
  body.push_back(Line("if (MayCollect()) Block();"));
  const bool elsewhere = random_.Percent(50);
  block.push_back(Nest(fmt::format("if (!Spent(2)) BesideCollector({}, [&] {{", elsewhere),
                       Body(inner, body), "", Only(Feature::kThread), "});"));
  return true;
}

}  // namespace Compiled
