#pragma once

// Runs the programs of a compiled file. models/compiled/runtime/Driver.cc is the other side.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/runner/Tally.h"
#include "tools/compiled/Finding.h"
#include "tools/compiled/Toolchain.h"

namespace Compiled {

struct Outcome {
  std::optional<Failure> failure;
  bool discarded = false;  // It was too large to run with no collection.
  Models::Tally covered;
};

// Runs the program with no collection, and then under the stress of `setting` and each of `more`.
Outcome Execute(const std::filesystem::path& executable, const Setting& setting,
                const std::vector<std::string>& more = {}, const std::set<size_t>& turned_off = {});

// The default pacing, and then every combination of the stress modes.
const std::vector<std::string>& AllStresses();

Failure Refusal(const Setting& setting, const CompileError& error);

// Compiles the finding's file, and runs it as recorded. If that holds, it tries every other stress,
// since the clock decides where a step ends.
std::optional<Failure> Replay(Toolchain& toolchain, const Finding& finding);

}  // namespace Compiled
