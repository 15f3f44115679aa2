#pragma once

#include <string_view>

#include "collector/Collector.h"

namespace Memory::Internal {

// One thread's turn at collecting. It stops the world for the phases that need it, and lets the
// other threads run through the rest: destructors, sweeping and releasing.
class Turn {
 public:
  // Waits for the turn until `turn_deadline`, and for each stop until `stop_deadline`.
  Turn(Mutator& self, Clock::time_point turn_deadline, Clock::time_point stop_deadline);
  explicit Turn(Mutator& self) : Turn(self, Handshake::kForever, Handshake::kForever) {}
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  // Nothing else may be called without the turn.
  [[nodiscard]] bool IsHeld() const { return held_; }

  [[nodiscard]] bool IsWorldStopped() const { return stopped_; }
  bool StopWorld();  // False if another thread did not arrive in time.
  void ResumeWorld();
  void WaitWithoutEnd() {
    stop_deadline_ = Handshake::kForever;
    missed_ = false;
  }

  // Runs `work` as one timed safe point, with the stack from `lowest` up, or none. The next three
  // are for inside it.
  void Pause(std::string_view name, Clock::time_point start, Address lowest, Callback<> work);
  // These two are false if the world could not be stopped.
  bool Begin(CyclePlan plan);
  bool Advance(Budget& budget);  // Works on one phase.
  void Finish();

 private:
  void AfterWork();

  Mutator& self_;
  Collector& collector_;
  Cycle& cycle_;
  SpinLock& lock_;
  Clock::time_point stop_deadline_;
  Stress stress_;
  Listener* listener_ = nullptr;
  bool held_ = false;
  bool stopped_ = false;
  bool missed_ = false;
};

}  // namespace Memory::Internal
