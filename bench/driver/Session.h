#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/Process.h"
#include "tools/cli/Workspace.h"

namespace Bench {

struct Printed {
  int exit_code;
  std::string output;
  std::string errors;
};

// Builds and runs the benchmarks' programs, one at a time, so that none disturbs another.
struct Session {
  // A program is a heap's name, or operations_BUILD.
  void Build(const std::vector<std::string>& programs) const;
  [[nodiscard]] std::string PathOf(const std::string& program) const;
  Printed Run(std::vector<std::string> arguments);
  // Runs a program from PATH, and throws if it fails.
  std::string RunTool(std::vector<std::string> arguments);

  std::string compiler;  // "clang" or "gcc".
  std::function<void(std::string_view)> show_progress;
  Cli::Workspace workspace = {};
  Cli::Scratch scratch = {};
};

}  // namespace Bench
