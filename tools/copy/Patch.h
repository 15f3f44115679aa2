#pragma once

#include <filesystem>
#include <string>

#include "tools/copy/Tree.h"

namespace Copy {

// Reads a patch as people save it: with CRLF, a byte-order mark, UTF-16, colours or no last
// newline. Throws std::runtime_error for a file that cannot be read or is over 16 MiB.
std::string ReadPatch(const std::filesystem::path& file);

// Applies the output of `git diff`, `git format-patch` or `diff -u`, with any prose around it.
// Hunks may have moved, but their context must match. Throws std::runtime_error with the cause if
// the patch does not apply, names a path outside the tree, or makes a symbolic link.
Tree Patched(const Tree& tree, const std::string& patch);

// As `git diff` would print it.
std::string Diff(const Tree& before, const Tree& after, int context_lines);

}  // namespace Copy
