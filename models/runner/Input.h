#pragma once

// Reads a file that a user names: a text trace, or a fuzzer's input.

#include <cstddef>
#include <filesystem>
#include <vector>

#include "models/program/Program.h"

namespace Models {

struct Input {
  Program program;
  bool is_text = true;
  std::vector<size_t> lines = {};  // Of each operation, for text.
};

// Every byte string is a program, so a mistyped trace read as bytes would pass and mean nothing.
// Hence whatever could be text is read as text, unless `as_bytes` is set. Throws std::runtime_error
// with the file, the line and the cause.
Input ReadInput(const std::filesystem::path& path, bool as_bytes = false);

}  // namespace Models
