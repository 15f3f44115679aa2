#pragma once

// The declarations that a written test can draw on, kept in the *.pieces files. A line
// "//= NAME..." starts a piece that defines those names. A piece may use only earlier ones. One
// with "@" in it declares there those of its names that are used.

#include <string>
#include <string_view>

namespace Models {

// Whether `code` has `name` as a whole word, outside comments and not after "::" or ".".
bool Mentions(std::string_view code, std::string_view name);

// The includes and the pieces that `code` needs, and no others.
std::string PreambleFor(std::string_view code);

// Whether the piece that defines a test type mentions `name`.
bool PieceMentions(std::string_view type, std::string_view name);

}  // namespace Models
