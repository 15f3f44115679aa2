#pragma once

// Judges a change. docs/validating.md gives the stages and the reasons for them.

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/program/Program.h"
#include "tools/validate/Change.h"
#include "tools/validate/Report.h"
#include "tools/validate/Search.h"

namespace Validate {

// Each stands for the stages whose titles begin with it.
inline constexpr std::array<const char*, 9> kStageNames = {"allocator", "properties", "regressions",
                                                           "fuzzing",   "compiled",   "exhaustive",
                                                           "unit",      "changed",    "benchmarks"};

struct Options {
  SearchOptions search;
  size_t rounds;  // Of the benchmarks. With 0 they are left out.
  std::string scale;
  std::filesystem::path findings;
  std::optional<Models::Program> trace;  // If there is one, nothing else runs.
  std::vector<std::string> only;         // Names of stages. Empty for all.
};

// Throws Copy::BuildError if the changed code does not build.
Report Run(const Change& change, const Options& options, const Progress& progress,
           const std::function<void(const StageResult&)>& on_stage);

}  // namespace Validate
