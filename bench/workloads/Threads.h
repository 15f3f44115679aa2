#pragma once

#include <cstddef>
#include <thread>
#include <vector>

#include "bench/Workload.h"
#include "bench/heaps/Heap.h"
#include "bench/workloads/Tables.h"
#include "bench/workloads/Trees.h"

// Worker threads on one shared heap.
namespace Bench {

// Runs `work(worker)` on each of some new threads, while this one waits. The times are for the
// whole, and the pauses are all the workers'.
template <class Work>
Result OnThreads(std::size_t workers, const Work& work) {
  AllowThreads();
  std::vector<Result> parts(workers);
  std::vector<std::thread> threads(workers);
  Timer timer;
  for (std::size_t worker = 0; worker < workers; ++worker) {
    threads[worker] = std::thread([&, worker] {
      [[maybe_unused]] const JoinedThread joined;
      parts[worker] = work(worker);
    });
  }
  {
    [[maybe_unused]] const WaitingThread waiting;
    for (std::thread& thread : threads) thread.join();
  }
  Result result = timer.Stop();
  for (const Result& part : parts) {
    result.pauses.insert(result.pauses.end(), part.pauses.begin(), part.pauses.end());
    result.checksum += part.checksum;
    result.correct &= part.correct;
  }
  return result;
}

// The workers share out short-lived trees. Each also keeps one, which this thread checks.
inline Result Allocation(Load load, std::size_t workers) {
  Array<Ptr<TreeNode>> kept = MakeArray<Ptr<TreeNode>>(workers);
  Result result = OnThreads(workers, [&](std::size_t worker) {
    Forest forest;
    kept[worker] = BuildBottomUp<TreeNode>(load.size);
    for (std::size_t tree = worker; tree < load.count; tree += workers) {
      forest.EndTree(load.size, BuildAndCount(load.size));
    }
    return forest.Finish();
  });
  for (std::size_t worker = 0; worker < workers; ++worker) {
    result.correct &= CountNodes(*kept[worker]) == TreeSize(load.size);
  }
  return result;
}

// Each worker plays its own frames, on its own part of the table.
inline Result SharedFrameLoop(Load load, std::size_t workers) {
  Table table = MakeTable(load.size);
  Collect();
  const std::size_t part = load.size / workers;
  Result result = OnThreads(workers, [&](std::size_t worker) {
    return PlayFrames(table, worker * part, {part, load.count});
  });
  CheckFrames(table, load.size, result);
  return result;
}

}  // namespace Bench
