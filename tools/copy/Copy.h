#pragma once

// A second checkout, kept in the user's cache folder, in which changed code is built. It shares
// Bazel's disk cache with the first, so a change to one file costs that file and the links.
//
//   Copy::Folder copy("faults");
//   const Copy::Tree tree = Copy::ReadWorkingTree(workspace.Root());
//   copy.Sync(Copy::Patched(tree, Copy::ReadPatch(file)));
//   copy.Build({"//tools/cli:fuzzer_checked"});
//   Cli::Run({{copy.PathOf("//tools/cli:fuzzer_checked")}});

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/copy/Tree.h"

namespace Copy {

// The code does not compile or link. Its message is what the compiler or Bazel said.
struct BuildError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Bazel failed in another way, which says nothing of the code. Whatever runs Bazel may throw it.
struct BazelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct BuildOptions {
  std::string flavour = "asan";  // As in .bazelrc.
  bool checked = true;           // A release build is unchecked.
  // Any that differ from the last build's make Bazel analyse again, which takes seconds.
  std::vector<std::string> flags = {};
};

class Folder {
 public:
  // Locks the first free copy of this name until it is destroyed.
  explicit Folder(const std::string& name);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& Root() const { return root_; }

  void Sync(const Tree& tree);

  // Throws BuildError. A file that has only warnings is compiled again without -Werror.
  void Build(const std::vector<std::string>& labels, const BuildOptions& options = {});
  // Those files, since the last Sync.
  [[nodiscard]] const std::set<std::string>& FilesWithWarnings() const { return warned_; }

  // Builds in the same way and runs `bazel test`. Gives the log of each test that failed, by label.
  std::map<std::string, std::string> Test(const std::vector<std::string>& patterns,
                                          const BuildOptions& options = {});
  // How many test targets that ran, or found in the cache.
  [[nodiscard]] size_t TestCount() const { return test_count_; }

  // The labels that a Bazel query gives.
  [[nodiscard]] std::vector<std::string> Query(const std::string& expression) const;

  // The next Build may replace the file: std::filesystem::copy_file keeps it.
  [[nodiscard]] std::filesystem::path PathOf(const std::string& label,
                                             const BuildOptions& options = {}) const;

 private:
  std::string Run(const char* verb, const std::vector<std::string>& labels,
                  const BuildOptions& options);

  std::filesystem::path root_;
  int lock_ = -1;
  std::set<std::string> warned_;
  size_t test_count_ = 0;
};

// The same folder as tools/setup/Install.sh chooses.
std::filesystem::path CacheFolder();

// A Bazel option that gives compiler flags, separated by commas, to these source files alone.
std::string FlagsForFiles(const std::set<std::string>& files, const std::string& flags);

}  // namespace Copy
