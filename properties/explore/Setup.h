#pragma once

#include <string_view>

#include "models/program/Program.h"
#include "properties/explore/Graph.h"
#include "properties/explore/Mutation.h"
#include "properties/explore/Plan.h"

namespace Explore {

// Reads lines of a trace. Throws std::logic_error for a mistake.
Models::Program ParseLines(std::string_view lines);

// Allocates the objects in order and links them. Root i, or local i, is left holding object i.
// Those in `old` come first, and outlive a cycle once they are linked to each other.
void AppendGraph(const Graph& graph, ObjectSet old, const Scenario& scenario,
                 Operations& operations);

}  // namespace Explore
