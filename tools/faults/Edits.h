#pragma once

// A patch, taken apart into its runs of changed lines.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tools/copy/Tree.h"

namespace Faults {

using Lines = std::vector<std::string>;

struct Edit {
  std::string path;
  size_t line = 0;  // From 0, in the file as it was.
  Lines before = {};
  Lines removed = {};
  Lines added = {};
  Lines after = {};
  bool creates_file = false;
  bool deletes_file = false;
};

// The prose before the first file.
std::string HeaderOf(const std::string& patch);
std::vector<Edit> EditsOf(const std::string& patch);
// The part of the tree that the patch names. Applying it to that alone is far quicker.
Copy::Tree FilesFor(const Copy::Tree& tree, const std::string& patch);

Lines LinesOf(const std::string& text);
std::string TextOf(std::span<const std::string> lines);

}  // namespace Faults
