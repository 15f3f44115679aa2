#include "tools/copy/Patch.h"

#include <iconv.h>

#include <algorithm>
#include <stdexcept>

#include "models/runner/Files.h"
#include "tools/cli/Process.h"
#include "tools/copy/Git.h"

namespace Copy {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxPatchBytes = 16 << 20;
// How many leading folders a patch's paths may have beyond the tree's own.
constexpr int kMaxStrip = 12;

std::string FromUtf16(std::string text) {
  std::string converted(2 * text.size(), '\0');
  char* from = text.data();
  char* to = converted.data();
  size_t unread = text.size();
  size_t room = converted.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) throw std::runtime_error("the patch begins as UTF-16, but is not");
  converted.resize(converted.size() - room);
  return converted;
}

std::string WithoutColours(const std::string& text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t end = text.compare(i, 2, "\033[") == 0
                           ? text.find_first_not_of("0123456789;", i + 2)
                           : std::string::npos;
    if (end < text.size() && text[end] == 'm') {
      i = end;
    } else {
      plain += text[i];
    }
  }
  return plain;
}

std::string WithUnixLines(const std::string& text) {
  std::string lines;
  for (const char c : text) {
    while (c == '\n' && lines.ends_with('\r')) lines.pop_back();
    lines += c;
  }
  return lines;
}

std::string Complaint(const Reply& reply) {
  std::string text;
  for (const std::string& line : Split(reply.errors, '\n')) {
    text += "\n  " + (line.starts_with("error: ") ? line.substr(line.find(' ') + 1) : line);
  }
  return text;
}

// The files that the patch names, when `strip` leading folders are dropped from each.
std::vector<std::string> PathsOf(const fs::path& patch, int strip) {
  const Reply reply = PlainGit(patch.parent_path(),
                               {"apply", "--numstat", "-z", "-p" + std::to_string(strip), patch});
  std::vector<std::string> paths;
  for (const std::string& entry : Split(reply.output, '\0')) {
    paths.push_back(entry.substr(entry.find('\t', entry.find('\t') + 1) + 1));
  }
  return paths;
}

// A file that exists is better evidence than a folder that does, which a new file has to go by.
int Familiarity(const Tree& tree, const std::string& path) {
  if (tree.contains(path)) return 2;
  const std::string folder = path.substr(0, path.find('/')) + '/';
  const auto next = tree.lower_bound(folder);
  return next != tree.end() && next->first.starts_with(folder) ? 1 : 0;
}

bool BeginsOutside(const std::string& path) {
  return path.starts_with('/') || path.starts_with("../");
}

// Git puts a/ and b/ before each path. `diff -u` puts whatever was typed, which may begin outside
// the tree as long as it ends inside.
int ChooseStrip(const Tree& tree, const fs::path& patch) {
  int best = 1;
  int best_score = 0;
  for (int strip = 0; strip <= kMaxStrip; ++strip) {
    const std::vector<std::string> paths = PathsOf(patch, strip);
    if (paths.empty() && strip > 1) break;
    int score = 0;
    for (const std::string& path : paths) {
      // A bare name such as BUILD would fit the root whichever folder it came from.
      if (strip <= 1 || path.find('/') != std::string::npos) score += Familiarity(tree, path);
    }
    if (score > best_score) {
      best = strip;
      best_score = score;
    }
  }
  for (const std::string& path : PathsOf(patch, 0)) {
    const size_t first_name = std::min(path.find_first_not_of("./"), path.size());
    if (path.find("/../", first_name) != std::string::npos ||
        (best_score == 0 && BeginsOutside(path))) {
      throw std::runtime_error("the patch names a path outside the project: " + path);
    }
  }
  return best;
}

}  // namespace

std::string ReadPatch(const fs::path& file) {
  std::string text = Models::ReadFile(file, kMaxPatchBytes + 1);
  if (text.size() > kMaxPatchBytes) {
    throw std::runtime_error(file.native() + ": a patch may have 16 MiB at most");
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = FromUtf16(text);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (!text.ends_with('\n')) text += '\n';
  return WithUnixLines(WithoutColours(text));
}

Tree Patched(const Tree& tree, const std::string& patch) {
  Cli::Scratch scratch;
  const fs::path file = scratch.NewFolder() / "patch";
  Models::WriteFile(file, patch);
  const fs::path folder = scratch.NewFolder();
  const std::string strip = "-p" + std::to_string(ChooseStrip(tree, file));
  WriteTree(tree, folder);
  const Reply reply =
      PlainGit(folder, {"apply", "--whitespace=nowarn", "--unidiff-zero", strip, file});
  if (reply.errors.find("No valid patches") != std::string::npos) {
    throw std::runtime_error("it holds no patch; make one with `git diff` or `diff -u`");
  }
  if (reply.exit_code != 0) {
    const bool applied =
        PlainGit(folder, {"apply", "--check", "--reverse", "--unidiff-zero", strip, file})
            .exit_code == 0;
    throw std::runtime_error(applied ? "the patch does not apply: the code already has this change"
                                     : "the patch does not apply:" + Complaint(reply));
  }
  Tree patched = ReadFolder(folder);
  for (const std::string& path : ChangedPaths(tree, patched)) {
    if (patched.contains(path) && patched.at(path).kind == File::kLink) {
      throw std::runtime_error("the patch makes a link, which could lead outside the project: " +
                               path);
    }
  }
  return patched;
}

std::string Diff(const Tree& before, const Tree& after, int context_lines) {
  Tree both;
  for (const std::string& path : ChangedPaths(before, after)) {
    if (before.contains(path)) both["a/" + path] = before.at(path);
    if (after.contains(path)) both["b/" + path] = after.at(path);
  }
  Cli::Scratch scratch;
  const fs::path folder = scratch.NewFolder();
  WriteTree(both, folder);
  for (const char* const side : {"a", "b"}) fs::create_directory(folder / side);
  const Reply reply = PlainGit(
      folder, {"-c", "core.quotePath=false", "diff", "--no-index", "--no-prefix", "--binary",
               "--no-renames", "-U" + std::to_string(context_lines), "a", "b"});
  if (reply.exit_code > 1) throw std::runtime_error("git diff failed:" + Complaint(reply));
  return reply.output;
}

}  // namespace Copy
