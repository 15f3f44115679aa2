#include "docs/examples/server/Pathfinders.h"

#include <algorithm>
#include <utility>

namespace {

// Builds from the far end. The part built so far is held only by a local.
Memory::ObjectPtr<Waypoint> PlanRoute(Physics::Point from, Physics::Point to) {
  Memory::ObjectPtr<Waypoint> route;
  while (to != from) {
    route = Memory::MakePtr<Waypoint>(to, route);
    to.x += std::clamp(from.x - to.x, -1, 1);
    to.y += std::clamp(from.y - to.y, -1, 1);
    Memory::Safepoint();
  }
  return route;
}

// A wait for the lock, or on a condition, must not hold up a step. The members are in this order
// so that the lock is free again before the thread waits for a step to end.
struct BlockingLock {
  explicit BlockingLock(std::mutex& mutex) : lock(mutex) {}
  Memory::BlockingScope blocking;
  std::unique_lock<std::mutex> lock;
};

}  // namespace

Pathfinders::Pathfinders(int threads) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back(&Pathfinders::Work, this);
}

Pathfinders::~Pathfinders() {
  const Memory::BlockingScope blocking;
  {
    const std::scoped_lock lock(mutex_);
    quitting_ = true;
  }
  work_came_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

// Roots and weak pointers may be moved in a BlockingScope, though not followed.
void Pathfinders::Start(std::vector<RouteRequest> requests) {
  const BlockingLock held(mutex_);
  requests_ = std::move(requests);
  work_came_.notify_all();
}

std::vector<RouteRequest> Pathfinders::Finish() {
  BlockingLock held(mutex_);
  work_done_.wait(held.lock, [this] { return done_ == requests_.size(); });
  taken_ = done_ = 0;
  return std::exchange(requests_, {});
}

void Pathfinders::Work() {
  const Memory::ThreadScope joined("pathfinder");
  while (RouteRequest* request = Take()) {
    request->route = PlanRoute(request->from, request->to);
    MarkDone();
  }
}

RouteRequest* Pathfinders::Take() {
  BlockingLock held(mutex_);
  work_came_.wait(held.lock, [this] { return quitting_ || taken_ < requests_.size(); });
  return quitting_ ? nullptr : &requests_[taken_++];
}

void Pathfinders::MarkDone() {
  const BlockingLock held(mutex_);
  if (++done_ == requests_.size()) work_done_.notify_one();
}
