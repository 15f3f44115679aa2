#include "models/scheduler/Crew.h"

#include <system_error>
#include <utility>

namespace Models {
namespace {

// A fuzzer's timer interrupts the wait.
void Take(sem_t& baton) {
  while (sem_wait(&baton) != 0) {
  }
}

}  // namespace

Crew::Crew() {
  for (Hand& hand : hands_) {
    hand.crew = this;
    sem_init(&hand.baton, 0, 0);
  }
}

Crew::~Crew() {
  for (Hand& hand : hands_) {
    sem_post(&hand.baton);
    if (hand.thread) pthread_join(*hand.thread, nullptr);
    sem_destroy(&hand.baton);
  }
}

// A refusal costs only speed. A thread that is hired later inherits the core.
void Crew::Gather() {
  sched_getaffinity(0, sizeof cores_before_, &cores_before_);
  const int core = sched_getcpu();
  cpu_set_t only = {};
  CPU_SET(core, &only);
  if (CPU_COUNT(&cores_before_) != 0) sched_setaffinity(0, sizeof only, &only);
  if (std::exchange(core_, core) == core) return;
  for (const Hand& hand : hands_) {
    if (hand.thread) pthread_setaffinity_np(*hand.thread, sizeof only, &only);
  }
}

void Crew::Disperse() { sched_setaffinity(0, sizeof cores_before_, &cores_before_); }

void Crew::PassTo(size_t thread) {
  current_ = thread;
  sem_post(&hands_[thread].baton);
}

// The baton comes either with a job, or as the answer that the thread is waiting for.
void Crew::WorkUntilAnswered(Hand& hand) {
  for (Take(hand.baton); hand.job; Take(hand.baton)) {
    std::exchange(hand.job, nullptr)();
    PassTo(hand.caller);
  }
}

void Crew::Start(size_t thread, Job job) {
  if (thread == current_) return job();
  Hand& hand = hands_[thread];
  if (thread != 0 && !hand.thread) Hire(thread);
  hand.job = std::move(job);
  Continue(thread);
}

void Crew::Hire(size_t thread) {
  const auto work = [](void* erased) -> void* {
    Hand& hand = *static_cast<Hand*>(erased);
    hand.crew->WorkUntilAnswered(hand);
    return nullptr;
  };
  pthread_t hired = {};
  if (const int error = pthread_create(&hired, nullptr, work, &hands_[thread]); error != 0) {
    throw std::system_error(error, std::generic_category(), "pthread_create");
  }
  hands_[thread].thread = hired;
}

void Crew::Continue(size_t thread) {
  const size_t self = current_;
  hands_[thread].caller = self;
  hands_[thread].suspended = false;
  PassTo(thread);
  WorkUntilAnswered(hands_[self]);
}

void Crew::Suspend() {
  Hand& hand = hands_[current_];
  hand.suspended = true;
  PassTo(hand.caller);
  Take(hand.baton);
}

}  // namespace Models
