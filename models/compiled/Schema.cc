#include "models/compiled/Schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace Compiled {
namespace {

Node Fixed(std::string text) { return {Role::kFixed, std::move(text)}; }

Node FieldNode(const std::string& type, const std::string& name, const std::string& value) {
  const std::string text = value.empty() ? fmt::format("{} {}{{}};", type, name)
                                         : fmt::format("{} {} = {};", type, name, value);
  return {.role = Role::kField, .open = text, .declares = name};
}

Node RecordNode(const Record& record, const std::string& bases) {
  return {
      Role::kDeclaration, fmt::format("struct {}{} {{", record.name, bases), {}, "};", record.name};
}

}  // namespace

Schema::Schema(Random& random) : random_(random), destructors_read_(random.Percent(40)) {
  // Every class is named first, so that any may point to any.
  for (size_t count = random_.Between(2, 4); count > 0; --count) {
    Record& record = records_.emplace_back(random_.Name('C'));
    record.movable = !classes_.empty() && random_.Percent(55);
    if (!classes_.empty() && random_.Percent(25)) {
      Record& base = records_[random_.Below(classes_.size())];
      record.base = &base;
      record.movable = base.movable;
      record.polymorphic = base.polymorphic = true;
    }
    classes_.push_back(&record);
  }
  for (size_t count = random_.Below(3); count > 0; --count) AddStruct();
  for (size_t i = 0; i < classes_.size(); ++i) {
    DefineClass(records_[i]);
    const Type* const root = TypeOf({Kind::kRoot, nullptr, classes_[i]});
    globals_.push_back({random_.Name('g'), TypeOf({Kind::kStdVector, root})});
    globals_.push_back({random_.Name('g'), root});
  }
  globals_.push_back({random_.Name('g'), TypeOf({Kind::kRaw, nullptr, random_.OneOf(classes_)})});
}

const Type* Schema::NewLeaf() {
  const size_t choice = random_.Below(100);
  if (choice < 15) return TypeOf({Kind::kLong});
  if (choice < 22) return TypeOf({Kind::kString});
  if (choice < 40 && !structs_.empty()) {
    return TypeOf({Kind::kStruct, nullptr, random_.OneOf(structs_)});
  }
  Kind kind = Kind::kPointer;
  if (choice >= 82) kind = random_.OneOf({Kind::kRaw, Kind::kRaw, Kind::kWeak, Kind::kFunction});
  return TypeOf({kind, nullptr, random_.OneOf(classes_)});
}

const Type* Schema::NewType(size_t depth) {
  if (depth == 0) return NewLeaf();
  const Kind kind = random_.OneOf({Kind::kVector, Kind::kVector, Kind::kVector, Kind::kStdVector,
                                   Kind::kStdVector, Kind::kStdVector, Kind::kArray,
                                   Kind::kInlineArray, Kind::kDeque, Kind::kList, Kind::kSet,
                                   Kind::kMap, Kind::kHashMap, Kind::kOptional, Kind::kPair});
  if (kind == Kind::kSet) {
    return TypeOf({kind, TypeOf({Kind::kPointer, nullptr, random_.OneOf(classes_)})});
  }
  const size_t size = kind == Kind::kInlineArray ? random_.Between(2, 5) : 0;
  return TypeOf({kind, NewType(depth - 1), nullptr, size});
}

// Types recur, so that whole containers can be moved between fields.
const Type* Schema::NewFieldType() {
  if (!field_types_.empty() && random_.Percent(20)) return random_.OneOf(field_types_);
  return field_types_.emplace_back(NewType(random_.OneOf<size_t>({0, 0, 1, 1, 1, 1, 2})));
}

Node Schema::AddField(Record& record, const Type* type, bool is_private) {
  const Field& field = record.fields.emplace_back(random_.Name('f'), type, is_private);
  std::string value;
  const bool sequence =
      type->Is({Kind::kVector, Kind::kArray, Kind::kStdVector, Kind::kDeque, Kind::kList});
  if (sequence && (type->fixed_size != 0 || random_.Percent(70))) {
    const size_t size = type->fixed_size != 0 ? type->fixed_size : random_.Between(3, 7);
    value = type->kind == Kind::kArray
                ? fmt::format("MakeArray<{}>({})", type->element->Spelling(), size)
                : fmt::format("{}({})", type->Spelling(), size);
  }
  Node node = FieldNode(type->Spelling(), field.name, value);
  if (is_private) node.open = fmt::format("private: {} public:", node.open);
  return node;
}

void Schema::AddStruct() {
  Record& record = records_.emplace_back(random_.Name('S'));
  record.movable = random_.Percent(25);
  Node node = RecordNode(record, "");
  for (size_t count = random_.Between(1, 3); count > 0; --count) {
    node.children.push_back(AddField(record, NewType(random_.Below(2)), false));
  }
  node.children.push_back(Fixed("void Show() { ShowAll(0@); }"));
  node.children.push_back(Fixed(fmt::format("MEMORY_REFLECT({}@);", record.name)));
  if (record.movable)
    node.children.push_back(Fixed(fmt::format("MEMORY_MOVABLE({});", record.name)));
  definitions_[&record] = node;
  structs_.push_back(&record);
}

// The order of destructors is not specified, so one checks only what no statement can change.
void Schema::AddDestructor(const Record& record, Node& definition) {
  Node destructor = {
      Role::kFixed,
      fmt::format("{}~{}() {{ Died(id);", record.polymorphic ? "virtual " : "", record.name),
      {},
      "}"};
  const auto check = [&](const std::string& text) {
    destructor.children.push_back({.open = text});
  };
  if (destructors_read_ && random_.Percent(60)) {
    const std::string name = random_.Name('f');
    const size_t size = random_.Between(1, 9);
    definition.children.push_back(
        FieldNode("Vector<long>", name, fmt::format("Vector<long>({}, id)", size)));
    check(fmt::format("Expect(std::count({0}.begin(), {0}.end(), id) == {1});", name, size));
  }
  if (destructors_read_ && random_.Percent(60)) {
    const std::string name = random_.Name('f');
    definition.children.push_back(FieldNode("Function<long()>", name, "[n = id] { return n; }"));
    check(fmt::format("Expect({0} && {0}() == id);", name));
  }
  for (const Field& field : record.fields) {
    // The class of the target may be incomplete here, so the check is a template.
    if (field.type->kind == Kind::kPointer) check(fmt::format("Id({});", field.name));
  }
  definition.children.push_back(destructor);
}

void Schema::DefineClass(Record& record) {
  // A struct as the first base puts the other base away from the start of the object.
  std::string bases = record.base != nullptr ? record.base->name : "";
  std::string show_bases = record.base != nullptr ? bases + "::Show(); " : "";
  if (record.base != nullptr && record.base->base == nullptr && random_.Percent(50)) {
    bases = "Padding, " + bases;
  }
  Node node = RecordNode(record, bases.empty() ? "" : " : " + bases);
  const bool has_destructor = record.base == nullptr && (record.polymorphic || random_.Percent(40));
  if (record.base == nullptr) {
    node.children.push_back(Fixed(has_destructor ? "long id = Born();" : "long id = NewId();"));
  }

  std::vector<const Type*> types = {TypeOf({Kind::kPointer, nullptr, random_.OneOf(classes_)})};
  if (random_.Percent(70)) {
    const Kind kind = random_.OneOf(
        {Kind::kStdVector, Kind::kStdVector, Kind::kStdVector, Kind::kVector, Kind::kList});
    types.push_back(TypeOf({kind, types.front()}));
  }
  for (size_t count = random_.Between(1, 2); count > 0; --count) types.push_back(NewFieldType());
  if (random_.Percent(15)) types.push_back(TypeOf({Kind::kUnique, NewType(random_.Below(2))}));
  if (random_.Percent(50)) {
    const Kind kind = random_.OneOf({Kind::kVector, Kind::kArray, Kind::kStdVector});
    types.push_back(TypeOf({kind, NewLeaf(), nullptr, random_.Between(2, 12)}));
  }
  if (random_.Percent(85)) {
    const Type* const element = random_.Percent(70) ? TypeOf({Kind::kLong}) : NewLeaf();
    types.push_back(TypeOf({Kind::kInlineArray, element, nullptr, random_.Between(6, 24)}));
  }
  for (const Type* const type : types) {
    node.children.push_back(AddField(record, type, random_.Percent(12)));
  }
  if (random_.Percent(10)) {
    // On both sides of the largest block that can move.
    const auto size = random_.OneOf<size_t>({900, 15'800, 16'300, 16'400, 66'000});
    has_large_class_ = true;
    node.children.push_back(FieldNode(fmt::format("Ballast<{}>", size), random_.Name('f'), ""));
  }
  if (has_destructor) AddDestructor(record, node);

  node.children.push_back(Fixed(fmt::format("{}void Show() {{ {}ShowAll(id@); }}",
                                            record.polymorphic ? "virtual " : "", show_bases)));
  node.children.push_back(
      Fixed(bases.empty() ? fmt::format("MEMORY_REFLECT({}, id@);", record.name)
                          : fmt::format("MEMORY_REFLECT_DERIVED({}, ({})@);", record.name, bases)));
  if (record.movable)
    node.children.push_back(Fixed(fmt::format("MEMORY_MOVABLE({});", record.name)));
  definitions_[&record] = node;
}

void Schema::DeclareMethod(const Record& owner, const Node& declaration) {
  definitions_[&owner].children.push_back(declaration);
}

std::vector<Node> Schema::Declarations() const {
  std::vector<Node> nodes;
  nodes.reserve(2 * classes_.size() + structs_.size() + globals_.size());
  for (const Record* const record : classes_) {
    nodes.push_back({Role::kEcho, fmt::format("struct {};", record->name)});
  }
  for (const Record* const record : structs_) nodes.push_back(definitions_.at(record));
  for (const Record* const record : classes_) nodes.push_back(definitions_.at(record));
  for (const Field& global : globals_) {
    nodes.push_back(
        {.role = Role::kDeclaration,
         .open = fmt::format("{0} {1}; ROOT({1});", global.type->Spelling(), global.name),
         .declares = global.name});
  }
  return nodes;
}

}  // namespace Compiled
