#pragma once

// The project's checkout, and the programs built from it. The command line holds no collector: it
// runs these, so it starts at once and outlives any failure.

#include <array>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace Cli {

inline constexpr std::array<const char*, 2> kBuilds = {"checked", "unchecked"};

// Throws in the archive's test-bed, which has neither the sources nor Bazel.
void RequireCheckout(const std::string& what);

class Workspace {
 public:
  // The checkout is TESTBED_ROOT. If TESTBED_PROGRAMS is set, it is a folder of programs that are
  // already built.
  Workspace();
  // Another checkout, whose programs are already built.
  Workspace(std::filesystem::path root, std::filesystem::path programs)
      : root_(std::move(root)), programs_(std::move(programs)), prebuilt_(true) {}

  [[nodiscard]] const std::filesystem::path& Root() const { return root_; }

  // Brings programs up to date. A name is a target of tools/cli/BUILD, such as replay_checked.
  void Build(const std::vector<std::string>& names) const;
  // Installs a group of tools/install, if it is missing. Not where the programs are already built.
  void Install(const std::string& group) const;
  [[nodiscard]] std::filesystem::path PathOf(const std::string& name) const;

 private:
  std::filesystem::path root_;
  std::filesystem::path programs_;
  bool prebuilt_;
};

}  // namespace Cli
