#include "models/minimizer/cpp/Pieces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>
#include <vector>

namespace Models {
namespace {

constexpr std::string_view kPieces =
#include "models/minimizer/cpp/Pieces.inc"
    ;

constexpr std::string_view kUsualHeaders[] = {"algorithm",  "cstdint", "cstdio", "cstdlib",
                                              "functional", "memory",  "utility"};
// Each declares the template of its own name.
constexpr std::string_view kOtherHeaders[] = {
    "array", "chrono", "deque", "list",    "map",           "optional",      "queue", "set",
    "stack", "string", "tuple", "variant", "unordered_map", "unordered_set", "vector"};

struct Piece {
  std::vector<std::string> names;
  std::string text = {};
};

std::vector<Piece> ReadPieces() {
  std::vector<Piece> pieces;
  std::istringstream lines{std::string(kPieces)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("//= ")) {
      std::istringstream names(line.substr(4));
      pieces.push_back({{std::istream_iterator<std::string>(names), {}}});
    } else if (!pieces.empty()) {
      pieces.back().text += line + '\n';
    }
  }
  return pieces;
}

bool IsWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

std::string TextFor(const Piece& piece, std::string_view users) {
  std::string used;
  for (const std::string& name : piece.names) {
    if (Mentions(users, name)) used += (used.empty() ? "" : ", ") + name;
  }
  if (used.empty()) return "";
  std::string text = piece.text;
  if (const size_t at = text.find('@'); at != std::string::npos) text.replace(at, 1, used);
  return '\n' + text;
}

}  // namespace

bool Mentions(std::string_view code, std::string_view name) {
  for (size_t at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
    const std::string_view line = code.substr(0, at).substr(code.rfind('\n', at) + 1);
    const std::string_view rest = code.substr(at + name.size());
    const bool joined = (!line.empty() && IsWordCharacter(line.back())) ||
                        (!rest.empty() && IsWordCharacter(rest.front()));
    const bool qualified = line.ends_with("::") || line.ends_with('.');
    if (!joined && !qualified && line.find("//") == std::string_view::npos) return true;
  }
  return false;
}

std::string PreambleFor(std::string_view code) {
  const std::vector<Piece> pieces = ReadPieces();
  std::string all(code);
  for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
    all.insert(0, TextFor(*piece, all));
  }
  std::vector<std::string_view> headers(std::begin(kUsualHeaders), std::end(kUsualHeaders));
  std::ranges::copy_if(kOtherHeaders, std::back_inserter(headers), [&](std::string_view header) {
    return Mentions(all, fmt::format("std::{}", header)) ||
           (header == "queue" && Mentions(all, "std::priority_queue"));
  });
  if (Mentions(all, "std::jmp_buf")) headers.emplace_back("csetjmp");
  std::ranges::sort(headers);
  std::string preamble;
  for (const std::string_view header : headers) preamble += fmt::format("#include <{}>\n", header);
  preamble += Mentions(all, "Memory::Inspector") ? "\n#include \"memory/Inspector.h\"\n" : "\n";
  return preamble + "#include \"memory/Memory.h\"\n" + all.substr(0, all.size() - code.size());
}

bool PieceMentions(std::string_view type, std::string_view name) {
  return std::ranges::any_of(ReadPieces(), [&](const Piece& piece) {
    return piece.names.front() == type && Mentions(piece.text, name);
  });
}

}  // namespace Models
