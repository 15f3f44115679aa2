#include "tools/validate/Change.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "tools/copy/Git.h"
#include "tools/copy/Patch.h"

namespace Validate {
namespace {

namespace fs = std::filesystem;

bool Mentions(std::string_view path, std::string_view word) {
  return path.find(word) != std::string_view::npos;
}

bool IsTest(std::string_view path) {
  return path.ends_with("Test.cc") || path.ends_with("Test.sh") || Mentions(path, "/testing/") ||
         Mentions(path, ".refused.") || path.starts_with("fuzz/regressions/");
}

// Null for a file on which no verdict rests.
const char* PartOfTestBed(std::string_view path) {
  if (IsTest(path)) return "tests";
  if (path.starts_with("src/")) {
    if (Mentions(path, "Verif")) return "the verifier";
    if (Mentions(path, "Inspector")) return "the hooks through which the oracles look";
  }
  if (path.starts_with("models/reference/") || path.starts_with("models/allocator/")) {
    return "the model";
  }
  if (path.starts_with("models/harness/")) return "the oracles";
  if (path.ends_with(".patch") || path.ends_with(".md")) return nullptr;
  if (path.starts_with("models/") || path.starts_with("fuzz/") || path.starts_with("properties/")) {
    return "the search";
  }
  if (path.starts_with("tools/validate/") || path.starts_with("tools/cli/") ||
      path.starts_with("tools/copy/") || path.starts_with("tools/compiled/")) {
    return "the command that gives this verdict";
  }
  if (path.starts_with("bench/")) return "the benchmarks";
  const bool builds = path.ends_with("BUILD") || path.ends_with(".bzl") ||
                      path.ends_with(".bazelrc") || path == "tools/bazel";
  return builds ? "the build, which chooses the tests and sanitizers" : nullptr;
}

Change FromPatch(const fs::path& checkout, const std::string& file, const std::string& base) {
  const std::string patch = Copy::ReadPatch(file == "-" ? "/dev/stdin" : file);
  const std::string commit = base.empty() ? "" : Copy::CommitOf(checkout, base);
  const Copy::Tree before =
      base.empty() ? Copy::ReadWorkingTree(checkout) : Copy::ReadRevision(checkout, commit);
  try {
    return {before, Copy::Patched(before, patch), file, patch, commit};
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file + ": " + error.what());
  }
}

// What `base` has gained since the branch left it is no part of the change.
Change FromBranch(const fs::path& checkout, const std::string& base) {
  const Copy::Reply fork = Copy::Ask(checkout, {"git", "merge-base", "--", base, "HEAD"});
  const std::string start = fork.exit_code == 0 ? Copy::Split(fork.output, '\n').at(0) : base;
  return {Copy::ReadRevision(checkout, start), Copy::ReadWorkingTree(checkout),
          base == "HEAD" ? "the uncommitted changes" : "the changes since " + base, "",
          Copy::CommitOf(checkout, start)};
}

}  // namespace

std::set<size_t> Change::NewLines(const std::string& path) const {
  Copy::Tree old;
  if (before.contains(path)) old[path] = before.at(path);
  std::set<size_t> lines;
  for (const std::string& line : Copy::Split(Copy::Diff(old, {{path, after.at(path)}}, 0), '\n')) {
    if (!line.starts_with("@@ ")) continue;
    // "@@ -7,2 +7,3 @@", where a count of 1 is left out.
    char* end = nullptr;
    const size_t first = std::strtoull(&line[line.find('+')], &end, 10);
    const size_t count = *end == ',' ? std::strtoull(end + 1, nullptr, 10) : 1;
    for (size_t i = 0; i < count; ++i) lines.insert(first + i);
  }
  return lines;
}

std::set<std::string> Change::LibraryFiles(const std::string& extension) const {
  std::set<std::string> files;
  for (const std::string& path : paths) {
    if (path.starts_with("src/") && path.ends_with(extension) && !IsTest(path) &&
        after.contains(path)) {
      files.insert(path);
    }
  }
  return files;
}

bool Change::TouchesCollector() const {
  return std::ranges::any_of(paths, [](const std::string& path) {
    return !IsTest(path) && (path.starts_with("src/collector/") || path.starts_with("src/heap/") ||
                             path.starts_with("src/memory/"));
  });
}

std::string Change::ExpectedVerdict() const {
  constexpr std::string_view kLabel = "Expected verdict: ";
  for (const std::string& line : Copy::Split(patch, '\n')) {
    if (line.starts_with(kLabel)) return line.substr(0, line.find(';')).substr(kLabel.size());
  }
  return "";
}

std::vector<std::string> Change::Warnings() const {
  constexpr size_t kMostNamed = 4;
  std::map<std::string, std::vector<std::string>> parts;
  for (const std::string& path : paths) {
    if (const char* const part = PartOfTestBed(path)) parts[part].push_back(path);
  }
  std::vector<std::string> warnings;
  for (auto& [part, files] : parts) {
    if (const size_t count = files.size(); count > kMostNamed) {
      files.resize(kMostNamed);
      files.push_back(fmt::format("and {} more", count - kMostNamed));
    }
    warnings.push_back(fmt::format("The change touches {}, so it could weaken this check: {}", part,
                                   fmt::join(files, ", ")));
  }
  return warnings;
}

Change ReadChange(const fs::path& checkout, const std::string& patch_file,
                  const std::string& base) {
  Change change = patch_file.empty() ? FromBranch(checkout, base.empty() ? "HEAD" : base)
                                     : FromPatch(checkout, patch_file, base);
  change.paths = Copy::ChangedPaths(change.before, change.after);
  if (change.paths.empty()) {
    throw std::runtime_error(
        fmt::format("nothing differs in {}. Give a patch or --base REV; ./testbed check judges the "
                    "code as it is",
                    change.title));
  }
  return change;
}

}  // namespace Validate
