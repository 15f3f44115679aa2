#pragma once

#include <cstddef>
#include <functional>

#include "models/runner/Tally.h"
#include "properties/explore/Plan.h"
#include "properties/explore/Witness.h"

namespace Explore {

// Shards deal the graphs out in turn, so together they cover each once.
struct Shard {
  size_t index = 0;
  size_t count = 1;
};

// Runs a shard of the scenario, and gives its counts of graphs and programs. A failure ends the
// process, as in RunOrDie. `progress` is told the number of programs so far, after each graph.
Models::Tally Search(const Scenario& scenario, Extent extent, Shard shard, const Announce& announce,
                     const std::function<void(uint64_t)>& progress);

}  // namespace Explore
