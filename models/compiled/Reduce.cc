#include "models/compiled/Reduce.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace Compiled {
namespace {

std::vector<size_t> StatementsOf(const Node& file) {
  std::vector<size_t> ids;
  ForEach(file, [&](const Node& node) {
    if (node.IsStatement()) ids.push_back(node.id);
  });
  return ids;
}

// Tries to remove the children of one node: all of them, then halves, and so on. Then it does the
// same inside those that remain. Gives whether anything went.
bool Thin(Node& file, size_t parent, const Fails& fails) {
  const auto children = [&](bool only_statements) {
    std::vector<size_t> ids;
    ForEach(file, [&](const Node& node) {
      if (node.id != parent) return;
      for (const Node& child : node.children) {
        if (child.IsStatement() || !only_statements) ids.push_back(child.id);
      }
    });
    return ids;
  };
  bool thinned = false;
  std::vector<size_t> ids = children(true);
  for (size_t run = ids.size(); run > 0; run /= 2) {
    // From the end, so that of two statements that both fail, the earlier stays.
    for (size_t end = ids.size(); end > 0;) {
      const size_t first = end - std::min(run, end);
      Node candidate = Without(file, {ids.begin() + first, ids.begin() + end});
      if (fails(candidate)) {
        file = std::move(candidate);
        ids.erase(ids.begin() + first, ids.begin() + end);
        thinned = true;
      }
      end = first;
    }
  }
  // The last come first: a program follows its methods, and thinning it leaves some of them unused.
  ids = children(false);
  std::ranges::reverse(ids);
  for (const size_t id : ids) thinned |= Thin(file, id, fails);
  return thinned;
}

}  // namespace

Node RemoveStatements(Node file, const Fails& fails) {
  while (Thin(file, file.id, fails)) {
  }
  return file;
}

Node Simplify(Node file, const Fails& fails) {
  const auto accept = [&](const Node& start) {
    for (const bool fields_too : {true, false}) {
      Node candidate = WithoutUnused(start, fields_too);
      if (ToSource(candidate) == ToSource(file)) return;
      if (fails(candidate)) {
        file = std::move(candidate);
        return;
      }
      if (ToSource(candidate) == ToSource(WithoutUnused(start, false))) return;
    }
  };
  accept(file);
  for (const size_t id : StatementsOf(file)) {
    if (const std::optional<Node> unwrapped = Unwrapped(file, id)) accept(*unwrapped);
  }
  return file;
}

}  // namespace Compiled
