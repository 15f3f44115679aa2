#include "properties/explore/Graph.h"

#include <algorithm>

namespace Explore {
namespace {

using Numbering = std::array<uint8_t, kMaxObjects + 1>;  // The last entry keeps null as it is.

Graph Renumbered(const Graph& graph, const Numbering& number) {
  Graph result{.size = graph.size};
  for (size_t object = 0; object < graph.size; ++object) {
    if (Has(graph.roots, object)) result.roots |= 1U << number[object];
    for (size_t field = 0; field < kFields; ++field) {
      result.targets[number[object]][field] = number[graph.targets[object][field]];
    }
  }
  return result;
}

bool IsLeast(const Graph& graph) {
  Numbering number = {0, 1, 2, 3, kNowhere};
  while (std::next_permutation(number.begin(), number.begin() + graph.size)) {
    if (Renumbered(graph, number) < graph) return false;
  }
  return true;
}

// Counts through the fields like an odometer. False once it has come round.
bool NextEdges(Graph& graph) {
  for (size_t object = 0; object < graph.size; ++object) {
    for (uint8_t& target : graph.targets[object]) {
      const bool carries = target == kNowhere;
      target = carries ? 0 : target + 1;
      if (target == graph.size) target = kNowhere;
      if (!carries) return true;
    }
  }
  return false;
}

size_t CountEdges(const Graph& graph) {
  size_t edges = graph.size * kFields;
  for (size_t object = 0; object < graph.size; ++object) {
    edges -= std::ranges::count(graph.targets[object], kNowhere);
  }
  return edges;
}

}  // namespace

void ForEachGraph(Extent extent, const std::function<void(const Graph&)>& visit) {
  for (size_t size = 0; size <= extent.objects; ++size) {
    const bool every_order = size <= extent.in_every_order;
    for (ObjectSet roots = 0; roots < 1U << size; ++roots) {
      // Roots are compared first, so a least graph has them on its first objects.
      if (!every_order && (roots & (roots + 1)) != 0) continue;
      Graph graph{.size = size, .roots = roots};
      do {
        if (CountEdges(graph) <= extent.edges && (every_order || IsLeast(graph))) visit(graph);
      } while (NextEdges(graph));
    }
  }
}

}  // namespace Explore
