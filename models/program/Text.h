#pragma once

// Programs as text, the form that people read, write and commit. See docs/traces.md.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/program/Program.h"

namespace Models {

// Longer text is refused before any of it is read.
inline constexpr size_t kMaxTextBytes = size_t{4} << 20;

struct ParseError {
  size_t line = 0;  // From 1.
  std::string cause;
};

struct Parsed {
  std::optional<ParseError> error;  // If set, the rest is empty.
  Program program;
  std::vector<size_t> lines;  // The line of each operation.
};

Parsed Parse(std::string_view text);

// Parse(Print(p)).program == p. An operation prints as one line, without its newline.
std::string Print(const Program& program);
std::string Print(const Operation& operation);

}  // namespace Models
