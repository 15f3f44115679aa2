#pragma once

// The files of a checkout, held in memory. Nothing here writes to the checkout or its repository.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace Copy {

struct File {
  enum Kind : uint8_t { kPlain, kExecutable, kLink };

  std::string contents;  // For a link, its target.
  Kind kind = kPlain;

  bool operator==(const File&) const = default;
};

// By path from the root.
using Tree = std::map<std::string, File>;

// Tracked and untracked files as they are now, less those that git ignores. Needs no repository.
Tree ReadWorkingTree(const std::filesystem::path& checkout);
// These two throw std::runtime_error if `revision` names no commit.
std::string CommitOf(const std::filesystem::path& checkout, const std::string& revision);
Tree ReadRevision(const std::filesystem::path& checkout, const std::string& revision);
// Everything in a folder, less Bazel's links to its outputs.
Tree ReadFolder(const std::filesystem::path& folder);

// Makes `folder` hold exactly `tree`. Files that are already right are not touched.
void WriteTree(const Tree& tree, const std::filesystem::path& folder);

// Added, removed or changed, in order.
std::vector<std::string> ChangedPaths(const Tree& before, const Tree& after);

}  // namespace Copy
