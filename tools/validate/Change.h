#pragma once

// What is being judged: two trees, and how they differ.

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "tools/copy/Tree.h"

namespace Validate {

struct Change {
  Copy::Tree before;
  Copy::Tree after;
  std::string title;
  std::string patch = {};  // Empty if `after` is the working tree.
  std::string base = {};   // The commit that `before` is. Empty for the working tree.
  std::vector<std::string> paths = {};

  // The numbers in `after` of a file's new and changed lines.
  [[nodiscard]] std::set<size_t> NewLines(const std::string& path) const;
  // The changed files under src/, tests aside, that still exist and end in `extension`.
  [[nodiscard]] std::set<std::string> LibraryFiles(const std::string& extension) const;
  [[nodiscard]] bool TouchesCollector() const;
  // What follows "Expected verdict:" in the patch, up to any semicolon. Empty if it has none.
  [[nodiscard]] std::string ExpectedVerdict() const;
  // One sentence for each part of the test-bed that the change touches, and so could weaken.
  [[nodiscard]] std::vector<std::string> Warnings() const;
};

// With a patch: the working tree or `base`, and that with the patch. Without: the commit where HEAD
// left `base`, and the working tree. Throws std::runtime_error if nothing differs.
Change ReadChange(const std::filesystem::path& checkout, const std::string& patch_file,
                  const std::string& base);

}  // namespace Validate
