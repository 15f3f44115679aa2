#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

#include "docs/examples/server/Entities.h"
#include "docs/examples/server/Physics.h"
#include "memory/Memory.h"

// It waits in unmanaged memory, so it holds no ObjectPtr.
struct RouteRequest {
  Memory::WeakPtr<Brain> asker;
  Physics::Point from;
  Physics::Point to;
  Memory::RootPtr<Waypoint> route;
};

// Worker threads that build routes in the shared heap while the main thread steps the collector.
class Pathfinders {
 public:
  explicit Pathfinders(int threads);
  ~Pathfinders();

  // Finish must come between two calls of Start. Both are safe points.
  void Start(std::vector<RouteRequest> requests);
  std::vector<RouteRequest> Finish();

 private:
  void Work();
  RouteRequest* Take();
  void MarkDone();

  std::mutex mutex_;
  std::condition_variable work_came_;
  std::condition_variable work_done_;
  std::vector<RouteRequest> requests_;
  std::size_t taken_ = 0;
  std::size_t done_ = 0;
  bool quitting_ = false;
  std::vector<std::thread> threads_;
};
