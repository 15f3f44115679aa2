#pragma once

#include <cstdint>
#include <string_view>

#include "collector/cycle/Cycle.h"
#include "collector/pacing/Schedule.h"
#include "collector/threads/Mutator.h"

namespace Memory::Internal {

// One thread's turn at collecting. It stops the world for the phases that need it, and lets the
// other threads run through the rest: destructors, sweeping and releasing.
class Turn {
 public:
  // Waits for the turn until `turn_deadline`, and for each stop until `stop_deadline`.
  Turn(Mutator& self, Cycle& cycle, Schedule& schedule,
       Clock::time_point turn_deadline = Handshake::kForever,
       Clock::time_point stop_deadline = Handshake::kForever);
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  // The turn that a membership of the calling thread has now, or null.
  static Turn* Of(const Mutator& member);

  // Nothing else may be called without the turn.
  [[nodiscard]] bool IsHeld() const { return held_; }

  [[nodiscard]] bool IsWorldStopped() const { return stopped_; }
  bool StopWorld();  // False if another thread did not arrive in time.
  void ResumeWorld();
  void WaitWithoutEnd() {
    stop_deadline_ = Handshake::kForever;
    missed_ = false;
  }

  VerifyResult Verify(bool objects_are_whole);  // The world must be stopped.

  // For a safe point that promises to run no destructor, and works only under a stress mode.
  void ForbidDestructors() { runs_destructors_ = false; }

  // Runs `work` as one timed safe point, with the stack from `lowest` up, or none. Gives the units
  // of work that it did. The next three are for inside it.
  std::uint64_t Pause(std::string_view name, Clock::time_point start, Address lowest,
                      Callback<> work);
  // These two are false if the world could not be stopped, or destructors are forbidden and due.
  bool Begin(CyclePlan plan);
  bool Advance(Budget& budget);  // Works on one phase.
  void Finish();

 private:
  void AfterWork();

  Mutator& self_;
  SharedHeap& heap_;
  Cycle& cycle_;
  Schedule& schedule_;
  Turn* outer_ = nullptr;  // In another heap.
  Clock::time_point stop_deadline_;
  Stress stress_;
  Listener* listener_ = nullptr;
  std::uint64_t units_ = 0;
  bool held_ = false;
  bool stopped_ = false;
  bool missed_ = false;
  bool runs_destructors_ = true;
};

}  // namespace Memory::Internal
