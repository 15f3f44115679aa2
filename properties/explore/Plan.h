#pragma once

// What the exhaustive search covers. It links no collector, so the command line can describe it.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "models/program/Program.h"
#include "properties/explore/Graph.h"

namespace Explore {

enum class Bound : uint8_t { kQuick, kFull };
Bound BoundNamed(std::string_view name);  // "quick" or "full".

// What holds the graph's roots. A loan is a local's reference into the object's container.
enum class Hold : uint8_t { kRoots, kLocals, kLoans };

// What a mutation changes: one field, or an object's whole container of two fields.
enum class Change : uint8_t { kFields, kContainers };

// Each program builds a graph and then runs `collection`. The texts are lines of a trace.
struct Scenario {
  std::string_view name;
  Extent quick;
  Extent full;
  std::string_view collection;
  // If set, `collection` only starts a cycle. Each mutation is then tried before each step of that
  // cycle, and this follows.
  std::string_view after_mutation = {};
  std::string_view heap = "addresses=reuse";
  Models::ObjectType type = Models::ObjectType::kNode;
  Hold hold = Hold::kRoots;
  Change change = Change::kFields;
  bool through_raw_addresses = false;  // Taken when the objects were made, and kept off the stack.
  bool with_old_objects = false;       // Each graph comes with each subset of its objects old.

  [[nodiscard]] Extent ExtentAt(Bound bound) const { return bound == Bound::kFull ? full : quick; }
  [[nodiscard]] bool Mutates() const { return !after_mutation.empty(); }
  // Names in the search's tally. Each shard counts every graph as dealt, and its own as checked.
  [[nodiscard]] std::string DealtCount() const { return "dealt: " + std::string(name); }
  [[nodiscard]] std::string GraphsCount() const { return "graphs: " + std::string(name); }
  [[nodiscard]] std::string ProgramsCount() const { return "programs: " + std::string(name); }
};

std::span<const Scenario> Scenarios();

}  // namespace Explore
