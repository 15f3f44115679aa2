#include "tools/copy/Tree.h"

#include <algorithm>
#include <stdexcept>

#include "models/runner/Files.h"
#include "tools/cli/Process.h"
#include "tools/copy/Git.h"

namespace Copy {
namespace {

namespace fs = std::filesystem;

// An untracked core dump or recording is no part of the source.
constexpr uintmax_t kMaxFileBytes = 32 << 20;

void Add(Tree& tree, const fs::path& root, const std::string& path) {
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(root / path, missing);
  if (fs::is_symlink(status)) {
    if (!path.starts_with("bazel-")) tree[path] = {fs::read_symlink(root / path), File::kLink};
  } else if (fs::is_regular_file(status) && fs::file_size(root / path) <= kMaxFileBytes) {
    const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    tree[path] = {Models::ReadFile(root / path), executable ? File::kExecutable : File::kPlain};
  }
}

void Write(const File& file, const fs::path& path) {
  fs::create_directories(path.parent_path());
  fs::remove_all(path);
  if (file.kind == File::kLink) return fs::create_symlink(file.contents, path);
  Models::WriteFile(path, file.contents);
  if (file.kind == File::kExecutable) {
    fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
  }
}

}  // namespace

Tree ReadWorkingTree(const fs::path& checkout) {
  Cli::Scratch scratch;
  std::vector<std::string> list = {"ls-files", "-z", "--cached", "--others", "--exclude-standard"};
  if (Ask(checkout, {"git", "ls-files", "--error-unmatch", "."}).exit_code != 0) {
    // An unpacked archive. An empty repository elsewhere lets git read its .gitignore.
    const std::string repository = "--git-dir=" + scratch.NewFolder().native();
    Git(checkout, {repository, "init", "--bare"});
    list.insert(list.begin(), {repository, "--work-tree=."});
  }
  Tree tree;
  for (const std::string& path : Split(Git(checkout, list), '\0')) Add(tree, checkout, path);
  return tree;
}

std::string CommitOf(const fs::path& checkout, const std::string& revision) {
  Git(checkout, {"rev-parse", "--git-dir"});
  const Reply commit =
      Ask(checkout, {"git", "rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
  if (commit.exit_code != 0) throw std::runtime_error("\"" + revision + "\" names no commit");
  return Split(commit.output, '\n').at(0);
}

Tree ReadRevision(const fs::path& checkout, const std::string& revision) {
  Cli::Scratch scratch;
  const fs::path archive = scratch.NewFolder() / "tree.tar";
  Git(checkout, {"archive", "--output", archive, CommitOf(checkout, revision)});
  const fs::path folder = scratch.NewFolder();
  const Reply unpacked = Ask(folder, {"tar", "-xf", archive});
  if (unpacked.exit_code != 0) throw std::runtime_error(unpacked.errors);
  return ReadFolder(folder);
}

Tree ReadFolder(const fs::path& folder) {
  Tree tree;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    Add(tree, folder, path.lexically_relative(folder));
  }
  return tree;
}

void WriteTree(const Tree& tree, const fs::path& folder) {
  fs::create_directories(folder);
  const std::vector<std::string> changed = ChangedPaths(ReadFolder(folder), tree);
  // Removals first: a folder may take the place of a file or a link.
  for (const std::string& path : changed) {
    if (!tree.contains(path)) fs::remove(folder / path);
  }
  for (const std::string& path : changed) {
    if (tree.contains(path)) Write(tree.at(path), folder / path);
  }
}

std::vector<std::string> ChangedPaths(const Tree& before, const Tree& after) {
  std::vector<std::string> paths;
  for (const auto& [path, file] : before) {
    if (!after.contains(path) || after.at(path) != file) paths.push_back(path);
  }
  for (const auto& [path, file] : after) {
    if (!before.contains(path)) paths.push_back(path);
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace Copy
