#include "tools/faults/Mutants.h"

#include <algorithm>
#include <regex>
#include <string_view>
#include <utility>

#include "models/generator/Random.h"
#include "tools/faults/Edits.h"

namespace Faults {
namespace {

// Each is tried both ways. The spaces keep templates and references out.
constexpr std::pair<std::string_view, std::string_view> kSwaps[] = {
    {" < ", " <= "}, {" > ", " >= "},  {" == ", " != "},  {" && ", " || "},
    {" + ", " - "},  {" += ", " -= "}, {"true", "false"}, {"std::min", "std::max"}};

bool IsLibrarySource(const std::string& path) {
  static const std::regex library(
      R"(src/(allocator|collector(/\w+)?|heap|memory|reflection)/\w+\.cc)");
  static const std::regex apart(R"(Test\.cc|/(GlobalNew|Inspector|Verifier)\.)");
  return std::regex_match(path, library) && !std::regex_search(path, apart);
}

std::string WithoutComment(const std::string& line) {
  const std::string code = line.substr(0, line.find("//"));
  return code.substr(0, code.find_last_not_of(' ') + 1);
}

// A whole statement that can go without leaving a name undeclared or a function without its result.
bool CanBeSkipped(const std::string& code, const std::string& code_before) {
  static const std::regex declaration(R"(^ +(?!if |for |while )[\w:<>,\[\]]+[*&]* +[\w*&\[!(])");
  const bool begins =
      code_before.empty() || code_before.find_last_of(";{}:") + 1 == code_before.size();
  return begins && code.starts_with(' ') && code.ends_with(';') &&
         code[code.find_first_not_of(' ')] != '}' && !std::regex_search(code, declaration);
}

Lines ChangesOf(const std::string& line, const std::string& line_before) {
  const std::string code = WithoutComment(line.substr(0, line.find('"')));
  Lines changes;
  if (code.starts_with('#') || code.find("static_assert") != std::string::npos) return changes;
  if (CanBeSkipped(code, WithoutComment(line_before))) {
    // Not deleted, which would leave variables unused.
    const size_t indent = code.find_first_not_of(' ');
    changes.push_back(code.substr(0, indent) + "if (false) { " + code.substr(indent) + " }");
  }
  if (const size_t test = code.find(" if ("); test != std::string::npos) {
    const size_t open = code.find('(', test);
    for (size_t close = open, depth = 0; close < code.size() && code[close] != ';'; ++close) {
      if (code[close] == '(') ++depth;
      if (code[close] != ')' || --depth != 0) continue;
      changes.push_back(std::string(line).insert(close, ")").insert(open, "(!"));
      break;
    }
  }
  for (const auto& [one, other] : kSwaps) {
    for (const auto& [from, to] : {std::pair(one, other), std::pair(other, one)}) {
      for (size_t at = code.find(from); at != std::string::npos; at = code.find(from, at + 1)) {
        changes.push_back(std::string(line).replace(at, from.size(), to));
      }
    }
  }
  return changes;
}

}  // namespace

std::vector<Mutant> ShuffledMutants(const Copy::Tree& tree, uint64_t seed) {
  std::vector<Mutant> mutants;
  for (const auto& [path, file] : tree) {
    if (!IsLibrarySource(path)) continue;
    const Lines lines = LinesOf(file.contents);
    for (size_t i = 0; i < lines.size(); ++i) {
      for (const std::string& changed : ChangesOf(lines[i], i != 0 ? lines[i - 1] : "")) {
        mutants.push_back({path, i + 1, lines[i], changed});
      }
    }
  }
  // std::shuffle differs between standard libraries.
  Models::Random random(seed);
  for (size_t i = mutants.size(); i > 1; --i) std::swap(mutants[i - 1], mutants[random.Below(i)]);
  return mutants;
}

Copy::Tree Mutated(Copy::Tree tree, const Mutant& mutant) {
  std::string& text = tree.at(mutant.path).contents;
  Lines lines = LinesOf(text);
  lines.at(mutant.line - 1) = mutant.changed;
  text = TextOf(lines);
  return tree;
}

}  // namespace Faults
