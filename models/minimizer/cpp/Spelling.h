#pragma once

// How a written test spells the things that a run holds.

#include <optional>
#include <string>

#include "models/harness/Objects.h"

namespace Models {

// A register as `Resolve` gives it. With none, an operation reads null.
using Register = std::optional<size_t>;

class Spelling {
 public:
  explicit Spelling(World& world) : world(world), model(world.model) {}

  static std::string_view TypeName(ObjectType type) {
    return kTypeNames[static_cast<size_t>(type)];
  }
  // An expression that makes an object. An array gets the usual length, unless it is bare.
  static std::string New(ObjectType type, bool bare = false);
  // A statement.
  static std::string Assign(size_t index, std::string_view value);
  // Also a statement. Its ends are references to objects of one type.
  static std::string Transfer(std::string_view to, std::string_view from, Handover how);

  [[nodiscard]] Id IdIn(Register index) const { return index ? model.registers[*index] : kNull; }
  [[nodiscard]] ObjectType TypeIn(Register index) const { return model[IdIn(index)].type; }
  // A test does not number storage blocks, as the model does.
  [[nodiscard]] size_t NumberOf(Id id) const;
  // The register's own pointer, of whatever kind.
  [[nodiscard]] std::string Pointer(Register index) const;
  // Converts to Ptr.
  [[nodiscard]] std::string Value(Register index) const;
  // Whether the register is sure to give its object.
  [[nodiscard]] bool CanOpen(Register index) const;
  // A reference to the exact type.
  [[nodiscard]] std::string Object(Register index) const;

  World& world;
  Model& model;
};

}  // namespace Models
