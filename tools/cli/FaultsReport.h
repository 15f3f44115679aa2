#pragma once

// How `./testbed faults` words its results.

#include <span>
#include <string>

#include "tools/cli/Output.h"
#include "tools/faults/Score.h"

namespace Cli {

// A table with one row a fault.
std::string ScoreHeading(const Faults::Plan& plan);
std::string DescribeFailureOfUnchanged(const Faults::Hunt& hunt);
std::string DescribeScore(const Faults::Score& score);
std::string DescribeTotals(std::span<const Faults::Score> scores);

Json ToJson(const Faults::Hunt& hunt);
Json ToJson(std::span<const Faults::Score> scores);

}  // namespace Cli
