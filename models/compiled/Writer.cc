#include "models/compiled/Writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace Compiled {
namespace {

constexpr size_t kDeepest = 6;
constexpr size_t kStatementsOfAPart = 8;

}  // namespace

Node Line(std::string text, Features features) {
  return {.open = std::move(text), .features = features};
}

Node Nest(std::string open, std::vector<Node> children, std::string name, Features features,
          std::string close) {
  return {Role::kStatement, std::move(open), std::move(children),
          std::move(close), std::move(name), features};
}

Node Guard(size_t limit, const char* leave) {
  return {Role::kGuard, fmt::format("if (Spent({})) {};", limit, leave)};
}

Writer::Writer(Schema& schema, Random& random, const Features& avoided)
    : schema_(schema), random_(random) {
  const auto chance = random_.OneOf<size_t>({10, 30, 70});
  for (size_t i = 0; i < features_.size(); ++i)
    features_[i] = random_.Percent(chance) && !avoided[i];
  std::vector<Feature> ways = {Feature::kKeptThis, Feature::kKeptPointer, Feature::kMemberLoop,
                               Feature::kBorrow, Feature::kOffsetLoop};
  std::erase_if(ways, [&](Feature way) { return (Only(way) & avoided).any(); });
  if (ways.empty()) return;
  focus_ = random_.OneOf(ways);
  features_ |= Only(*focus_);
}

std::vector<Node> Writer::Write() {
  Effects done;
  const Scope scope = Outermost(done);
  Block block;
  if (Uses(Feature::kDestructor)) {
    block.push_back(Line("destructors_expect = true;", Only(Feature::kDestructor)));
  }
  for (const Place& global : scope.places) {
    if (global.type->IsRange()) Fill(scope, global, block);
  }
  for (size_t parts = random_.Between(4, 6); parts > 0; --parts) {
    statements_left_ = kStatementsOfAPart;
    if (random_.Percent(30)) Frames(scope, block);
    (this->*random_.OneOf({&Writer::VisitRoots, &Writer::VisitRoots, &Writer::CallEachRoot,
                           &Writer::CallEachRoot, &Writer::UseNewObject}))(scope, block);
    if (random_.Percent(25)) AddStatement(scope, block);
    if (random_.Percent(50)) Frames(scope, block);
    if (random_.Percent(50) && Fire(scope, block)) Frames(scope, block);
    // Only here is there no local pointer.
    if (random_.Percent(10)) block.push_back(Line("Audit();"));
  }
  if (Frames(scope, block) && Fire(scope, block)) Frames(scope, block);
  const std::string name = random_.Name('P');
  definitions_.push_back({Role::kProgram, fmt::format("PROGRAM({}) {{", name), block, "}", name});
  return definitions_;
}

Scope Writer::Outermost(Effects& done) const {
  Scope scope;
  scope.done = &done;
  for (const Field& global : schema_.Globals()) scope.Add(Place{global.name, global.type});
  return scope;
}

void Writer::AddStatement(const Scope& scope, Block& block, bool focused) {
  enum Shape : uint8_t { kFlat, kCall, kNested };
  struct Production {
    bool (Writer::*write)(const Scope&, Block&);
    size_t weight;
    Shape shape;
    std::optional<Feature> feature = {};
  };
  static constexpr Production kGrammar[] = {
      {&Writer::Read, 10, kFlat},
      {&Writer::Store, 18, kFlat},
      {&Writer::Grow, 8, kFlat},
      {&Writer::Shrink, 4, kFlat},
      {&Writer::SafePoint, 12, kFlat},
      {&Writer::Fire, 2, kFlat},
      {&Writer::Transfer, 14, kFlat, Feature::kTransfer},
      {&Writer::CallFunction, 8, kFlat, Feature::kFunction},
      {&Writer::Throw, 8, kFlat, Feature::kException},
      {&Writer::Call, 26, kCall},
      {&Writer::Follow, 10, kNested},
      {&Writer::VisitRoots, 4, kNested},
      {&Writer::UseNewObject, 3, kNested},
      {&Writer::Repeat, 3, kNested},
      {&Writer::Rearrange, 12, kNested, Feature::kAlgorithm},
      {&Writer::Loop, 22, kNested, Feature::kMemberLoop},
      {&Writer::OffsetLoop, 30, kNested, Feature::kOffsetLoop},
      {&Writer::Borrow, 20, kNested, Feature::kBorrow},
      {&Writer::Local, 12, kNested, Feature::kLocal},
      {&Writer::KeepThis, 50, kNested, Feature::kKeptThis},
      {&Writer::KeepPointer, 10, kNested, Feature::kKeptPointer},
      {&Writer::KeepPart, 8, kNested, Feature::kKeptPointer},
      {&Writer::StartCoroutine, 6, kNested, Feature::kKeptPointer},
      {&Writer::KeepRoot, 5, kNested, Feature::kKeptRoot},
      {&Writer::BindFunction, 10, kNested, Feature::kFunction},
      {&Writer::Catch, 6, kNested, Feature::kException},
      {&Writer::Thread, 6, kNested, Feature::kThread},
  };
  // The locals of a coroutine are not on the stack, so it declares none.
  Shape largest = scope.in_coroutine ? kCall : kNested;
  if (statements_left_ == 0 || scope.depth >= kDeepest) largest = kFlat;
  if (statements_left_ > 0) --statements_left_;

  std::vector<const Production*> tickets;
  for (const Production& production : kGrammar) {
    if (production.shape > largest || (production.feature && !Uses(*production.feature))) continue;
    const bool leads_to_focus = production.shape == kCall && scope.method == nullptr;
    if (focused && production.feature != focus_ && !leads_to_focus) continue;
    // The focus is rarer inside itself, or it would fill the program.
    if (scope.in_focus && production.feature == focus_ && random_.Percent(75)) continue;
    tickets.insert(tickets.end(), production.weight, &production);
  }
  constexpr int kAttempts = 20;
  for (int attempt = 0; attempt < kAttempts && !tickets.empty(); ++attempt) {
    const Production& production = *random_.OneOf(tickets);
    Scope chosen = scope;
    chosen.in_focus |= production.feature == focus_;
    if ((this->*production.write)(chosen, block)) return;
  }
}

Writer::Block Writer::Body(const Scope& scope, Block block) {
  // In a block's last statement, the optimiser has no later use for the pointer that led there.
  const bool ends_with_focus = !scope.objects.empty() && !scope.in_focus && random_.Percent(50);
  for (size_t count = random_.Between(1, 3); count > 0; --count) {
    AddStatement(scope, block, ends_with_focus && count == 1);
  }
  return block;
}

std::optional<Place> Writer::ChoosePlace(const Scope& scope, const Test& test) {
  std::vector<Place> fitting;
  for (const Place& place : scope.places) {
    const Kind kind = place.type->kind;
    const bool left_out = (kind == Kind::kRaw && !Uses(Feature::kKeptPointer)) ||
                          (kind == Kind::kWeak && !Uses(Feature::kWeak));
    // Globals come first, and would otherwise crowd out the members.
    const bool crowded = !scope.objects.empty() && place.text[0] == 'g' && random_.Percent(70);
    if (!left_out && !crowded && test(place)) fitting.push_back(place);
  }
  if (fitting.empty()) return std::nullopt;
  const size_t first = random_.Below(fitting.size());
  return fitting[std::max(first, random_.Below(fitting.size()))];
}

std::optional<Object> Writer::ChooseObject(const Scope& scope, const Record* wanted) {
  std::vector<Object> fitting = scope.objects;
  std::erase_if(fitting, [&](const Object& object) {
    return wanted != nullptr && !object.record->IsA(wanted);
  });
  if (fitting.empty()) return std::nullopt;
  return random_.Percent(60) ? fitting.back() : random_.OneOf(fitting);
}

}  // namespace Compiled
