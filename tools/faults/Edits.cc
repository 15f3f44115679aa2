#include "tools/faults/Edits.h"

#include <regex>
#include <sstream>

namespace Faults {
namespace {

bool BeginsFile(const Lines& lines, size_t i) {
  return lines[i].starts_with("--- ") && i + 1 < lines.size() && lines[i + 1].starts_with("+++ ");
}

// From "--- a/PATH", which a tab and a date may follow. Empty for no file.
std::string PathIn(const std::string& line) {
  const std::string path = line.substr(4, line.find('\t') - 4);
  if (path == "/dev/null") return "";
  return path.starts_with("a/") || path.starts_with("b/") ? path.substr(2) : path;
}

// Reads the hunk whose body starts at `i`, and gives the index of the line after it.
size_t ReadHunk(const Lines& lines, size_t i, const std::smatch& range, Edit next,
                std::vector<Edit>& edits) {
  size_t old_left = range[2].matched ? std::stoul(range[2]) : 1;
  size_t new_left = range[3].matched ? std::stoul(range[3]) : 1;
  next.line = std::stoul(range[1]) - (old_left != 0 ? 1 : 0);
  const size_t earlier_edits = edits.size();
  for (bool in_run = false; i < lines.size() && old_left + new_left != 0; ++i) {
    // An editor may have stripped the space from an empty line of context.
    const char sign = lines[i].empty() ? ' ' : lines[i].front();
    const std::string text = lines[i].empty() ? "" : lines[i].substr(1);
    if (sign == '\\') continue;
    if (sign == ' ') {
      if (edits.size() != earlier_edits) edits.back().after.push_back(text);
      next.before.push_back(text);
    } else {
      if (!in_run) edits.push_back(next);
      next.before.clear();
      (sign == '-' ? edits.back().removed : edits.back().added).push_back(text);
    }
    in_run = sign != ' ';
    if (sign != '+') ++next.line;
    if (sign != '+' && old_left != 0) --old_left;
    if (sign != '-' && new_left != 0) --new_left;
  }
  return i;
}

}  // namespace

std::string HeaderOf(const std::string& patch) {
  const Lines lines = LinesOf(patch);
  size_t end = 0;
  while (end < lines.size() && !lines[end].starts_with("diff ") && !BeginsFile(lines, end)) ++end;
  return TextOf(std::span(lines).first(end));
}

std::vector<Edit> EditsOf(const std::string& patch) {
  static const std::regex hunk(R"(^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@)");
  const Lines lines = LinesOf(patch);
  std::vector<Edit> edits;
  Edit file;
  for (size_t i = 0; i < lines.size();) {
    std::smatch range;
    if (BeginsFile(lines, i)) {
      const std::string from = PathIn(lines[i]);
      const std::string to = PathIn(lines[i + 1]);
      file = {
          .path = to.empty() ? from : to, .creates_file = from.empty(), .deletes_file = to.empty()};
    } else if (lines[i].starts_with("@@") && std::regex_search(lines[i], range, hunk)) {
      i = ReadHunk(lines, i + 1, range, file, edits);
      continue;
    }
    ++i;
  }
  return edits;
}

Copy::Tree FilesFor(const Copy::Tree& tree, const std::string& patch) {
  Copy::Tree files;
  for (const Edit& edit : EditsOf(patch)) {
    if (tree.contains(edit.path)) files[edit.path] = tree.at(edit.path);
  }
  return files;
}

Lines LinesOf(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string TextOf(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace Faults
