#pragma once

// A generated program that failed. It is saved as a C++ file, whose first comment holds all that a
// replay needs.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

namespace Compiled {

inline constexpr char kExtension[] = ".cpp";

// How a file is compiled.
struct Build {
  std::string compiler = "clang";  // Or "g++".
  int optimisation = 0;
  bool checked = true;
  bool sanitized = false;

  bool operator==(const Build&) const = default;

  [[nodiscard]] std::string Flags() const;
  [[nodiscard]] const char* Checking() const { return checked ? "checked" : "unchecked"; }
};

// One program of a file, and how to run it.
struct Setting {
  std::string program;
  uint64_t input = 1;
  std::string stress = "default";  // Or a value of MEMORY_STRESS, or kReference.
};
// The run with no collection at all.
inline constexpr char kReference[] = "reference";

struct Failure {
  Setting setting;
  std::string oracle;
  std::string difference;
  std::string log = {};
};
// The oracle of a legal file that does not compile.
inline constexpr char kRefused[] = "refused";

// In a tally, this and a group's name count the programs that failed in that way.
inline constexpr char kHitsPrefix[] = "hits:";

struct Finding {
  Build build;
  Failure failure;
  std::string group;  // Findings of one group probably have one cause.
  std::string source;

  [[nodiscard]] size_t Lines() const;
  // One line.
  [[nodiscard]] std::string Describe() const;
};

// The lines of `source` keep their numbers, since the comment is followed by a #line.
std::string ToText(const Finding& finding);

bool IsFinding(const std::filesystem::path& file);
// Also reads the log beside the file, if there is one. Throws with the path and the cause.
Finding ReadFinding(const std::filesystem::path& file);
// Names the file after its group and contents, and writes the log beside it.
std::filesystem::path SaveFinding(const Finding& finding, const std::filesystem::path& folder);

}  // namespace Compiled
