#include "models/runner/Input.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "models/program/Bytes.h"
#include "models/program/Text.h"
#include "models/runner/Files.h"

namespace Models {
namespace {

// Without NULs, so that UTF-16 counts as text and gets the parser's advice.
std::string Fold(std::string_view text) {
  std::string folded;
  for (const unsigned char c : text) {
    if (c != 0) folded += static_cast<char>(std::tolower(c));
  }
  return folded;
}

bool CouldBeText(std::string_view contents) {
  const std::string folded = Fold(contents);
  if (folded.empty()) return contents.empty();
  const auto is_control = [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; };
  return folded.find("version") != std::string::npos || std::ranges::none_of(folded, is_control);
}

}  // namespace

Input ReadInput(const std::filesystem::path& path, bool as_bytes) {
  const auto refusal = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("{}: {}", path.native(), cause));
  };
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw refusal("this is a folder; name the files in it");
  }
  const std::string contents = ReadFile(path, kMaxTextBytes + 1);
  if (contents.size() > kMaxTextBytes) {
    throw refusal(fmt::format("the file is larger than the limit of {} MiB", kMaxTextBytes >> 20));
  }
  const std::span bytes(reinterpret_cast<const uint8_t*>(contents.data()), contents.size());
  const bool has_header = HasBytesHeader(bytes);
  if (has_header && bytes[3] > kVersion) {
    throw refusal(fmt::format("the input is version {}, but this release reads up to version {}",
                              bytes[3], kVersion));
  }
  const bool named_as_text = Fold(path.extension().native()) == ".trace";
  if (as_bytes || has_header || !(named_as_text || CouldBeText(contents))) {
    return {Decode(bytes), false};
  }
  Parsed parsed = Parse(contents);
  if (parsed.error) {
    throw std::runtime_error(
        fmt::format("{}:{}: {}{}", path.native(), parsed.error->line, parsed.error->cause,
                    named_as_text ? "" : " (if this is a fuzzer's input, pass --bytes)"));
  }
  return {std::move(parsed.program), true, std::move(parsed.lines)};
}

}  // namespace Models
