#pragma once

// The planted faults in models/faults. docs/faults.md gives the format.

#include <filesystem>
#include <string>
#include <vector>

namespace Faults {

// Which hunter to build, and how.
struct Target {
  bool allocator = false;
  bool checked = false;

  auto operator<=>(const Target&) const = default;
};

struct Fault {
  std::string name;
  std::string summary;  // The header's prose, on one line.
  std::string kind;
  Target target;
  std::string patch;
  std::filesystem::path trace;  // It may not exist yet.
};

// All of them if `names` is empty. A name may be the path of its patch. Throws std::runtime_error
// with the cause for an unknown name or a bad header.
std::vector<Fault> ReadFaults(const std::filesystem::path& root,
                              const std::vector<std::string>& names = {});

// Every patch under models/, in order: faults, designs, and those that tests plant.
std::vector<std::filesystem::path> AllPatches(const std::filesystem::path& root);

}  // namespace Faults
