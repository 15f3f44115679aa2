#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/explain/Layout.h"
#include "models/runner/Finding.h"
#include "models/runner/Input.h"

namespace Models {

struct Explanation {
  std::string file;
  std::string build;
  Input input;
  std::optional<Finding> finding;
  // Frame 0 is the empty heap, frame N follows operation N, and one more the final collection. They
  // stop where the run did.
  nlohmann::json frames;
};

// Reads the recorder's lines. A last line that a crash cut short is dropped.
nlohmann::json ParseFrames(std::string_view lines);

// One HTML file that loads nothing else.
std::string WritePage(const Explanation& explanation, const Graphviz& graphviz);

}  // namespace Models
