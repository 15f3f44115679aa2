// What the model says must hold, in terms of the public API.

#include <map>
#include <vector>

#include "models/minimizer/cpp/Pieces.h"
#include "models/minimizer/cpp/Statements.h"

namespace Models {
namespace {

using fmt::format;

// A test is for reading. The verifier and the statistics still cover the rest.
constexpr size_t kMostObjectsChecked = 200;

class GraphWriter {
 public:
  explicit GraphWriter(const Spelling& spell) : spell_(spell), model_(spell.model) {}

  std::string Write() && {
    for (size_t index = 0; index < kRegisters; ++index) ExpectRegister(index);
    for (size_t i = 0; i < model_.extra_roots.size() && i < kMostObjectsChecked; ++i) {
      ExpectPointer(format("extra_roots[{}]", i), model_.extra_roots[i], false);
    }
    // Each expectation may reach more objects.
    for (size_t next = 0; next < reached_.size(); ++next) ExpectContents(reached_[next]);
    return std::move(code_);
  }

 private:
  void ExpectRegister(size_t index) {
    const Id id = model_.registers[index];
    if (id == kNull) return;
    const RegisterKind kind = KindOfRegister(index);
    if (kind == RegisterKind::kLocal && spell_.world.locals[index - kFirstLocal].borrowed) return;
    const bool weak = kind == RegisterKind::kWeak;
    ExpectPointer(spell_.Pointer(index) + (weak ? ".Lock()" : ""), id, weak);
  }

  void ExpectPointer(const std::string& pointer, Id id, bool weak) {
    if (weak && id != kNull && model_[id].expired) id = kNull;
    if (weak && id != kNull && model_[id].fate != Fate::kMustLive) return;
    if (id == kNull) {
      code_ += format("EXPECT(!{});\n", pointer);
    } else if (names_.contains(id)) {
      code_ += format("EXPECT({}.Get() == {}.Get());\n", pointer, names_[id]);
    } else if (reached_.size() < kMostObjectsChecked) {
      reached_.push_back(id);
      names_[id] = format("object{}", spell_.NumberOf(id));
      code_ += format("const Ptr {0} = {1};\nEXPECT(NumberOf({0}) == {2});\n", names_[id], pointer,
                      spell_.NumberOf(id));
    }
  }

  void ExpectContents(Id id) {
    const ModelObject& object = model_[id];
    const std::string_view type = Spelling::TypeName(object.type);
    const std::string exact = format("As<{}>({})", type, names_[id]);
    const TypeRules rules = RulesOf(object.type);
    if (PieceMentions(type, "Intact")) code_ += format("EXPECT({}.Intact());\n", exact);
    if (!rules.may_move) {
      code_ += format("EXPECT({}.Get() == homes[{}]);\n", names_[id], spell_.NumberOf(id));
    }
    if (const size_t alignment = TypeOf(object.type).object.alignment; alignment > 8) {
      code_ += format("EXPECT(AddressOf(&{}) % {} == 0);\n", exact, alignment);
    }
    if ((object.first_word | object.payload) != 0 && !spell_.world.trails[id].holds_address) {
      code_ += format("EXPECT({0}->first_word == {1:#x} && {0}->payload == {2:#x});\n", names_[id],
                      object.first_word, object.payload);
    }
    const std::vector<Id>& slots = model_.SlotsOf(id);
    if (Grows(rules.shape)) code_ += format("EXPECT({}.Length() == {});\n", exact, slots.size());
    for (size_t slot = 0; slot < slots.size() && slot < kMostObjectsChecked; ++slot) {
      ExpectPointer(format("Load({}, {})", exact, slot), slots[slot], rules.weak_slots);
    }
  }

  const Spelling& spell_;
  Model& model_;
  std::vector<Id> reached_;
  std::map<Id, std::string> names_;
  std::string code_;
};

}  // namespace

std::string GraphExpectations(const Spelling& spell) { return GraphWriter(spell).Write(); }

std::string LifeExpectations(const Spelling& spell, bool exact) {
  const Model& model = spell.model;
  std::string code = format("EXPECT(Memory::GetCollector().GetStats().live_objects {} {});\n",
                            exact ? "==" : ">=", model.CountUpTo(Fate::kMustLive).objects);
  for (Id id = 1; id <= model.LastId() && id <= kMostObjectsChecked; ++id) {
    const TypeRules rules = RulesOf(model[id].type);
    const bool lives = model[id].fate == Fate::kMustLive;
    if (!rules.reports_destruction || model[id].is_storage || !(lives || exact)) continue;
    // An Actor whose constructor threw has no destructor to run.
    const bool may_have_thrown = !lives && model[id].type == ObjectType::kActor;
    code += format("EXPECT(deaths[{}] {} {});\n", spell.NumberOf(id),
                   may_have_thrown ? "<=" : "==", lives ? 0 : 1);
  }
  for (size_t index = kFirstWeak; exact && index < kRegisters; ++index) {
    if (model.registers[index] == kNull || model[model.registers[index]].fate == Fate::kMustLive) {
      continue;
    }
    code += format("EXPECT(!{}.Lock());\n", kRegisterNames[index]);
  }
  return code;
}

}  // namespace Models
