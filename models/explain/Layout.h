#pragma once

// Graphviz places every node and edge that a run ever has, once. So nothing jumps from step to
// step, and an object is at the same place in the real graph and in the model's.

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace Models {

// Runs `dot -Tjson0` on a graph's text, and gives its output.
using Graphviz = std::function<std::string(const std::string& graph)>;

// Gives {"whole": layout}, and for a large graph also "near", the surroundings of the first wrong
// edge or else of the last change. A layout maps keys to boxes, and "FROM>TO" to Graphviz's
// splines.
nlohmann::json LayOut(const nlohmann::json& frames, const Graphviz& graphviz);

}  // namespace Models
