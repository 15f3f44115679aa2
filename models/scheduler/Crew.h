#pragma once

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#include <array>
#include <cstddef>
#include <functional>
#include <optional>

namespace Models {

// OS threads of which exactly one runs at any moment, so that their caller chooses the
// interleaving. Thread 0 is the one that made the crew; it takes jobs while it waits for another.
class Crew {
 public:
  static constexpr size_t kSize = 4;
  using Job = std::function<void()>;

  Crew();
  ~Crew();  // No job may be left unfinished.
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  // Between these, every thread stays on the core that thread 0 is on, since waking an idle core
  // for each handover costs more than the jobs do. Only thread 0 calls them.
  void Gather();
  void Disperse();

  // Both return when the job ends or suspends itself. A job must not throw.
  void Start(size_t thread, Job job);
  void Continue(size_t thread);
  // For a job that another thread started: goes back to that thread, until Continue.
  void Suspend();

  [[nodiscard]] size_t Current() const { return current_; }
  [[nodiscard]] bool IsSuspended(size_t thread) const { return hands_[thread].suspended; }

 private:
  struct Hand {
    Crew* crew = nullptr;
    sem_t baton = {};
    Job job;  // Yet to start.
    size_t caller = 0;
    bool suspended = false;
    // Started by its first job. A std::thread would leave a leak behind in a forked child.
    std::optional<pthread_t> thread;
  };

  void Hire(size_t thread);
  void PassTo(size_t thread);
  void WorkUntilAnswered(Hand& hand);

  std::array<Hand, kSize> hands_;
  size_t current_ = 0;
  int core_ = -1;  // Of the hired threads.
  cpu_set_t cores_before_ = {};
};

}  // namespace Models
