#pragma once

// Builds programs from the unchanged and the changed code. Both use one copy of the checkout, and
// so one Bazel server; each side's programs are kept apart.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/cli/Process.h"
#include "tools/cli/Workspace.h"
#include "tools/copy/Copy.h"
#include "tools/validate/Change.h"

namespace Validate {

enum class Side : uint8_t {
  kBefore,
  kAfter,
  kUnmoving,  // The unchanged code with kUnmovingDesign.
};
inline constexpr char kUnmovingDesign[] = "models/designs/no-compaction.patch";

using Progress = std::function<void(const std::string& activity)>;

class Workshop {
 public:
  Workshop(const Change& change, Progress progress);

  // Gives a workspace that holds each target under its own name. Until the next call, its root is
  // this side's tree. Throws Copy::BuildError.
  Cli::Workspace Build(Side side, const std::vector<std::string>& labels,
                       const Copy::BuildOptions& options = {});
  // For other uses of this side's tree, until the next call. Throws std::runtime_error if
  // kUnmovingDesign is needed and does not apply.
  Copy::Folder& Open(Side side);

  [[nodiscard]] const Change& GetChange() const { return change_; }
  [[nodiscard]] const std::set<std::string>& FilesWithWarnings() const { return warned_; }
  void Show(const std::string& activity) const { progress_(activity); }
  Cli::Scratch& GetScratch() { return scratch_; }

 private:
  void RequireUnchangedToBuild(const std::vector<std::string>& labels,
                               const Copy::BuildOptions& options, const Copy::BuildError& error);

  const Change& change_;
  Progress progress_;
  Copy::Folder copy_{"validate"};
  Side side_ = Side::kAfter;
  Cli::Scratch scratch_;
  std::map<std::pair<Side, std::string>, std::filesystem::path> programs_;  // By flavour.
  std::set<std::string> warned_;
};

// "explore" for "//properties/explore:explore".
std::string NameOf(const std::string& label);

}  // namespace Validate
