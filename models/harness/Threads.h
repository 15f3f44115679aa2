#pragma once

// A program's threads. They are real, since the collector's state is thread-local, but only one
// runs at a time and the program says which. See docs/testing-threads.md.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "memory/Inspector.h"
#include "memory/Threads.h"
#include "models/program/Program.h"

namespace Models {

class Crew;
struct World;

class Threads final : public Memory::Scheduler {
 public:
  enum class Place : uint8_t { kOutside, kRunning, kBlocked };

  // Operations that one thread runs in the middle of another's safe point.
  struct Errand {
    size_t thread = 0;
    size_t room = 0;  // For more operations.
    uint64_t chances_to_skip = 0;
    bool in_destructor = false;
    Afterwards afterwards = Afterwards::kStay;
    std::vector<Operation> operations = {};
  };

  explicit Threads(World& world) : world_(world) {}

  // Until Begin a program has one thread, and pays nothing for the others.
  [[nodiscard]] bool InUse() const { return crew_ != nullptr; }
  void Begin();
  void Dispatch(const Operation& operation);
  void End();      // Leaves t0 alone with the heap.
  void Abandon();  // The heap will never end, so threads that are in it cannot serve again.

  // Each is false if the thread was in no state to do it.
  [[nodiscard]] Place PlaceOf(size_t thread) const { return seats_[thread].place; }
  bool MakeCurrent(size_t thread);
  bool MakeRunning(size_t thread);
  bool Block(size_t thread);
  bool Leave(size_t thread);
  bool Poll(size_t thread);
  bool Park(size_t fiber);
  bool Resume(size_t fiber);
  // Under a stress mode, makes a running thread reach that safe point as the one that collects.
  void WorkUnderStress(size_t thread, void (*reach_safe_point)());
  void RunOutside(size_t thread, const Operation& operation);
  void MakeLate(size_t thread, uint64_t stops) { seats_[thread].stops_to_miss = stops; }
  void Send(Errand errand) { errands_.push_back(std::move(errand)); }

  // Under a stress mode every safe point does a step's work, the scheduler's own ones too. So the
  // collector is given the program's stress modes only while the model follows what it does.
  void ApplyStress(bool on);

  // Around each safe point.
  void BeforeSafePoint();
  void SettleCounts();   // Other threads add what they made to the statistics.
  void HandInRegions();  // They also give up their pools, so that the whole heap can be read.
  [[nodiscard]] bool TimedOut() const { return timed_out_; }
  [[nodiscard]] bool Interleaved() const { return interleaved_; }  // An errand was run.
  void CheckStats(const Memory::Stats& before, const Memory::Stats& after);

  // From the objects, while the collector is at work on them.
  void CheckNobodyRuns();
  void CheckNobodyIsStopped();
  void OfferChance(bool in_destructor);

  void Yield() override;
  bool Wait(bool may_time_out) override;
  void Notify() override;

 private:
  struct Seat {
    Place place = Place::kOutside;
    std::optional<Memory::ThreadScope> scope;
    std::optional<Memory::BlockingScope> blocking;
    std::array<uintptr_t, std::size(kLocalNames)> stack = {};
    uint64_t stops_to_miss = 0;
    uint64_t notices_seen = 0;
  };
  struct Fiber {
    std::optional<Memory::FiberSwitch> parked;
    size_t parked_by = 0;
  };

  // A frame is the locals of a thread, or of a fiber. The current thread's are in the registers.
  void SwapFrame(size_t frame);
  void ClearLocals();
  void ShowStack();
  void SwitchLocals(size_t thread);

  [[nodiscard]] bool IsIdleMember(size_t thread) const;
  bool LetGo(size_t thread);  // False if it is still waiting.
  void LetAllGo();
  bool AddToErrand(const Operation& operation);
  void RunErrands(bool in_destructor);
  void RunErrand(const Errand& errand, size_t thread);

  World& world_;
  Crew* crew_ = nullptr;
  std::array<Seat, kThreads> seats_;
  std::array<Fiber, kFibers> fibers_;
  std::vector<Errand> errands_;
  size_t current_ = 0;  // Whose locals are in the registers.
  size_t driver_ = 0;   // Who runs the operation. Any other thread suspends itself to wait.
  uint64_t notices_ = 0;
  bool timed_out_ = false;
  bool interleaved_ = false;
};

}  // namespace Models
