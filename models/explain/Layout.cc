#include "models/explain/Layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "models/explain/Snapshot.h"

namespace Models {
namespace {

using Json = nlohmann::json;

// Layers read best, but their cost grows too fast for larger graphs, which get springs.
constexpr size_t kMostNodesInLayers = 100;
constexpr size_t kMostEdgesInLayers = 200;
constexpr size_t kMostNodesAtAGlance = 30;
constexpr size_t kNearNodes = 7;

struct Graph {
  std::map<NodeKey, size_t> label_lengths;
  std::set<std::pair<NodeKey, NodeKey>> edges;
};

Graph UnionOf(const Json& frames) {
  Graph graph;
  for (const Json& frame : frames) {
    for (const char* side : {"model", "real"}) {
      for (const auto& [key, node] : frame[side].items()) {
        if (node.is_null()) continue;
        const NodeKey from = std::stoll(key);
        const size_t length = node["name"].get<std::string>().size() + (node["is_storage"] ? 2 : 0);
        graph.label_lengths[from] = std::max(graph.label_lengths[from], length);
        for (const Json& edge : node["edges"]) graph.edges.emplace(from, edge["to"]);
      }
    }
  }
  for (const auto& [from, to] : graph.edges) graph.label_lengths.try_emplace(to);
  return graph;
}

std::vector<NodeKey> CentreOf(const Json& frames) {
  for (const Json& frame : frames) {
    if (frame["wrong"].empty()) continue;
    const Json& wrong = frame["wrong"][0];
    return {wrong["from"], wrong["expected"], wrong["real"]["to"]};
  }
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    if (!(*frame)["model"].empty()) return {std::stoll((*frame)["model"].begin().key())};
  }
  return {};
}

// Breadth first, holders before targets. All stale pointers meet at kNoObject, so it is not
// crossed.
Graph Surroundings(const Graph& whole, std::vector<NodeKey> queue) {
  Graph near;
  for (size_t i = 0; i < queue.size() && near.label_lengths.size() < kNearNodes; ++i) {
    const NodeKey key = queue[i];
    const auto node = whole.label_lengths.find(key);
    if (node == whole.label_lengths.end() || !near.label_lengths.insert(*node).second) continue;
    if (key == kNoObject) continue;
    for (const auto& [from, to] : whole.edges) {
      if (to == key) queue.push_back(from);
    }
    for (const auto& [from, to] : whole.edges) {
      if (from == key) queue.push_back(to);
    }
  }
  for (const auto& [from, to] : whole.edges) {
    if (near.label_lengths.contains(from) && near.label_lengths.contains(to)) {
      near.edges.emplace(from, to);
    }
  }
  return near;
}

// Graphviz is given numbers alone; the page writes the labels.
std::string ToDot(const Graph& graph) {
  const bool layered =
      graph.label_lengths.size() <= kMostNodesInLayers && graph.edges.size() <= kMostEdgesInLayers;
  std::string text = fmt::format(
      "digraph {{ {}; node [shape=box fixedsize=true label=\"\"]; edge [arrowsize=0.8]\n",
      layered ? "layout=dot; ranksep=0.5; nodesep=0.4" : "layout=sfdp; overlap=prism; sep=\"+16\"");
  for (const auto& [key, length] : graph.label_lengths) {
    text += fmt::format("{} [width={:.2f} height={}]\n", key,
                        std::max(key < 0 ? 0.55 : 0.85, 0.3 + 0.09 * static_cast<double>(length)),
                        key < 0 ? 0.36 : 0.56);
  }
  for (const auto& [from, to] : graph.edges) {
    // An edge to nowhere should not drag its holder across the picture.
    const bool is_loose = !layered && to == kNoObject;
    text += fmt::format("{} -> {}{}\n", from, to, is_loose ? " [weight=0]" : "");
  }
  return text + "}\n";
}

Json Place(const Graph& graph, const Graphviz& graphviz) {
  const Json placed = Json::parse(graphviz(ToDot(graph)));
  const Json nodes = placed.value("objects", Json::array());
  Json layout = {{"nodes", Json::object()}, {"edges", Json::object()}};
  for (const Json& node : nodes) {
    layout["nodes"][node["name"].get<std::string>()] = {node["pos"], node["width"], node["height"]};
  }
  const auto name_of = [&](size_t index) { return nodes[index]["name"].get<std::string>(); };
  for (const Json& edge : placed.value("edges", Json::array())) {
    layout["edges"][name_of(edge["tail"]) + ">" + name_of(edge["head"])] = edge["pos"];
  }
  return layout;
}

}  // namespace

Json LayOut(const Json& frames, const Graphviz& graphviz) {
  const Graph whole = UnionOf(frames);
  Json layouts = {{"whole", Place(whole, graphviz)}};
  if (whole.label_lengths.size() > kMostNodesAtAGlance) {
    layouts["near"] = Place(Surroundings(whole, CentreOf(frames)), graphviz);
  }
  return layouts;
}

}  // namespace Models
