#pragma once

// What a program can do to a graph between two steps.

#include <cstdint>
#include <vector>

#include "models/program/Program.h"
#include "properties/explore/Graph.h"

namespace Explore {

using Operations = std::vector<Models::Operation>;

// Somewhere that holds a pointer. Root i holds object i; root kMaxObjects is a spare, and is null.
struct Place {
  static constexpr uint8_t kRoot = kFields;

  uint8_t index = 0;      // Of the object or the root.
  uint8_t field = kRoot;  // A field of that object, or kRoot.

  bool operator==(const Place&) const = default;
};

struct Mutation {
  enum Kind : uint8_t {
    kClear,  // to = null
    kNew,    // to = a new object
    kCopy,   // to = from
    kMove,   // to = from, and then from = null
  };

  Kind kind;
  Place to;
  Place from = {};
};

// Over the roots, the spare root and the fields of reachable objects. `from` is never null, nor is
// the place that is cleared.
std::vector<Mutation> AllMutations(const Graph& graph);

// Reaches the places by shortest paths, through locals that it then drops. A root would not do for
// that: storing into one marks its target, which would hide a fault of the barrier.
void AppendMutation(const Graph& graph, const Mutation& mutation, Models::ObjectType type,
                    Operations& operations);

}  // namespace Explore
