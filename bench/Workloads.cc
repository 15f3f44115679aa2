// Every workload, compiled once for each heap.

#include "bench/Workload.h"
#include "bench/workloads/GameWorld.h"
#include "bench/workloads/MessageRing.h"
#include "bench/workloads/Splay.h"
#include "bench/workloads/Tables.h"
#include "bench/workloads/Threads.h"
#include "bench/workloads/Trees.h"

namespace Bench {

std::optional<Result> RunWorkload(std::string_view name, Load load) {
  StartHeap();
  if (name == "binary-trees") return BinaryTrees(load);
  if (name == "gcbench") return GcBench(load);
  if (name == "random-graph" && kTraces) return RandomGraph(load);
  if (name == "frame-loop") return FrameLoop(load);
  if (name == "splay") return Splay(load);
  if (name == "message-ring") return MessageRing(load);
  if (name == "game-world") return GameWorld(load);
  if (name == "fragmentation") return Fragmentation(load);
  if (!kSharesHeap) return std::nullopt;
  if (name == "allocation-1") return Allocation(load, 1);
  if (name == "allocation-2") return Allocation(load, 2);
  if (name == "frame-loop-2") return SharedFrameLoop(load, 2);
  return std::nullopt;
}

}  // namespace Bench
