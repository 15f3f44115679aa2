#include "models/compiled/Type.h"

#include <fmt/core.h>

#include <algorithm>

namespace Compiled {
namespace {

// In the order of Kind. The arguments are the element or the record, and the fixed size.
constexpr const char* kSpellings[] = {"long",
                                      "std::string",
                                      "{0}",
                                      "ObjectPtr<{0}>",
                                      "RootPtr<{0}>",
                                      "{0}*",
                                      "WeakPtr<{0}>",
                                      "Function<ObjectPtr<{0}>(long)>",
                                      "Vector<{0}>",
                                      "ObjectPtr<{0}[]>",
                                      "std::array<{0}, {1}>",
                                      "std::vector<{0}>",
                                      "std::deque<{0}>",
                                      "std::list<{0}>",
                                      "std::set<{0}>",
                                      "std::map<long, {0}>",
                                      "std::unordered_map<long, {0}>",
                                      "std::optional<{0}>",
                                      "std::unique_ptr<{0}>",
                                      "std::pair<long, {0}>"};
static_assert(std::size(kSpellings) == static_cast<size_t>(Kind::kPair) + 1);

}  // namespace

bool Type::Is(std::initializer_list<Kind> kinds) const {
  return std::ranges::count(kinds, kind) != 0;
}

std::string Type::Spelling() const {
  std::string inner;
  if (element != nullptr) inner = element->Spelling();
  if (record != nullptr) inner = record->name;
  return fmt::format(fmt::runtime(kSpellings[static_cast<size_t>(kind)]), inner, fixed_size);
}

bool Type::KeepsElementsInPlace() const {
  if (fixed_size == 0) return false;
  return kind != Kind::kArray || element->kind != Kind::kStruct || !element->record->movable;
}

std::set<const Type*> Type::Parts() const {
  std::set<const Type*> parts = {this};
  if (element != nullptr) parts.merge(element->Parts());
  if (kind == Kind::kStruct) {
    for (const Field& field : record->fields) parts.merge(field.type->Parts());
  }
  return parts;
}

bool Type::HoldsManaged() const {
  return std::ranges::any_of(Parts(), [](const Type* part) {
    return part->Is({Kind::kPointer, Kind::kFunction, Kind::kVector, Kind::kArray});
  });
}

bool Type::IsSafeAsLocal() const {
  if (kind == Kind::kStruct) {
    return std::ranges::all_of(record->fields,
                               [](const Field& field) { return field.type->IsSafeAsLocal(); });
  }
  if (Is({Kind::kInlineArray, Kind::kOptional, Kind::kPair})) return element->IsSafeAsLocal();
  return element == nullptr || Is({Kind::kVector, Kind::kArray}) || !element->HoldsManaged();
}

const Type* Types::Get(const Type& type) {
  const auto found = std::ranges::find(types_, type);
  return found != types_.end() ? &*found : &types_.emplace_back(type);
}

}  // namespace Compiled
