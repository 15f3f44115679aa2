#pragma once

// The one file that `minimize` or `explain` works on.

#include <CLI/CLI.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "models/runner/Input.h"
#include "tools/cli/ReplayJob.h"

namespace Cli {

struct Subject {
  void DefineOptions(CLI::App& command);

  // How to run it in each build that is worth trying, in order.
  [[nodiscard]] std::vector<ReplayOptions> Replays(const Models::Program& program) const;

  // Throws unless `option` can write to `path` and leave this file as it is. Called before the
  // work.
  void CheckDestination(const std::string& option, const std::filesystem::path& path) const;

  std::string file;
  std::string build;
  std::string timeout;
  bool bytes = false;
};

}  // namespace Cli
