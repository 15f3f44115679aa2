#pragma once

// Which changed lines of the library ran.

#include <filesystem>
#include <string>
#include <vector>

#include "tools/validate/Judge.h"
#include "tools/validate/Report.h"
#include "tools/validate/Workshop.h"

namespace Validate {

// `lcov` is llvm-cov's export. A line that it does not list holds no code.
LineCoverage CoverageOf(const Change& change, const std::string& lcov);

// Replays the corpus and `corpora` in the checked build with coverage. If a changed line is then
// left, it adds the regressions and the unit tests. Gives nothing if the library is unchanged.
std::optional<LineCoverage> MeasureLines(Workshop& workshop, const Waivers& waivers,
                                         std::vector<std::filesystem::path> corpora, size_t jobs);

}  // namespace Validate
