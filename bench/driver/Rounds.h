#pragma once

#include <string>
#include <vector>

#include "bench/driver/Comparison.h"
#include "bench/driver/Session.h"

namespace Bench {

struct Plan {
  std::vector<std::string> workloads;
  std::vector<std::string> heaps;
  std::vector<std::string> options;  // For every run.
  size_t rounds = 3;
};

// Each round runs every workload on every heap, each in its own process.
Comparison RunRounds(Session& session, const Plan& plan);

}  // namespace Bench
