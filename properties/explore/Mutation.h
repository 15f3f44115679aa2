#pragma once

// What a program can do to a graph between two steps.

#include <cstdint>
#include <vector>

#include "models/program/Program.h"
#include "properties/explore/Graph.h"
#include "properties/explore/Plan.h"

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
    // These two act on both fields of the objects that the places are in.
    kMoveContainer,
    kSwapContainers,
  };

  Kind kind;
  Place to;
  Place from = {};
};

// Over the roots, the spare root and the fields of reachable objects. `from` is never null, nor is
// the place that is cleared.
std::vector<Mutation> AllMutations(const Graph& graph);
// Between each two reachable objects.
std::vector<Mutation> AllTransfers(const Graph& graph);

// Reaches the places by shortest paths, through locals that it then drops. A root would not do for
// that: storing into one marks its target, which would hide a fault of the barrier.
void AppendMutation(const Graph& graph, const Mutation& mutation, const Scenario& scenario,
                    Operations& operations);

}  // namespace Explore
