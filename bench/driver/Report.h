#pragma once

#include <string>

#include "bench/driver/Comparison.h"
#include "bench/driver/Costs.h"

namespace Bench {

std::string ToTable(const Comparison& comparison);
std::string ToTable(const Costs& costs);

// A script from which gnuplot prints an SVG: a row of charts for each workload.
std::string ToGnuplot(const Comparison& comparison);

}  // namespace Bench
