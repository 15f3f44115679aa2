#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "collector/threads/Handshake.h"
#include "models/scheduler/Crew.h"

namespace Interleavings {

inline constexpr size_t kActors = 3;

enum class Act : uint8_t {
  kJoin,
  kLeave,
  kBlock,
  kWake,
  kSafepoint,
  kTryTurn,
  kAwaitTurn,
  kAwaitTurnBriefly,
  kEndTurn,
  kStop,
  kStopBriefly,
  kResume,
  // For a thread that is in the middle of one of those.
  kGoOn,
  kTimeOut,
};

// One thread runs, up to the scheduler's next hook or the end of its act.
struct Move {
  uint8_t actor;
  Act act;
};
std::string Describe(const Move& move);

// Three real threads around a real Handshake, which they call as Mutator and Turn do. What they
// know of themselves is kept apart from it, and is what the checks rest on.
class Stage final : public Memory::Scheduler {
 public:
  Stage();
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  void Reset();
  void Play(const Move& move);

  // No stop begins once `most_stops` have succeeded, since the handshake counts them.
  [[nodiscard]] std::vector<Move> Moves(unsigned most_stops) const;
  // Two stages with one key have the same futures, but for which thread is which.
  [[nodiscard]] std::string Key() const;
  [[nodiscard]] bool IsEmpty() const;
  // What is wrong now, or null.
  [[nodiscard]] const char* Violation() const;

  void Yield() override;
  bool Wait(bool may_time_out) override;
  void Notify() override;

 private:
  using Handshake = Memory::Internal::Handshake;

  enum class Place : uint8_t { kOutside, kRunning, kBlocked };
  enum class Pause : uint8_t { kNone, kYielded, kWaiting, kWaitingBriefly };

  // Zero where it does not matter, since its bytes are part of the key.
  struct Mind {
    Place place = Place::kOutside;
    bool has_turn = false;
    bool has_stopped_world = false;
    Act act = Act::kJoin;
    Pause pause = Pause::kNone;
    uint8_t yields = 0;
    bool notified = false;
    bool thought_alone = false;  // Stop counts the members before it yields.

    [[nodiscard]] bool IsWaiting() const { return pause >= Pause::kWaiting; }
    [[nodiscard]] bool IsStopping() const {
      return IsWaiting() && (act == Act::kStop || act == Act::kStopBriefly);
    }
  };
  struct Actor {
    Mind mind;
    std::atomic<bool>* stop_requested = nullptr;
    std::optional<Handshake::Member> member;
  };
  struct Cancelled {};
  using Numbering = std::array<size_t, kActors>;

  Actor& Self() { return actors_[crew_.Current() - 1]; }
  void Perform(Actor& actor, Act act);
  void Block(Actor& actor);
  void Wake(Actor& actor);
  void Suspend(Pause pause);
  [[nodiscard]] std::string KeyUnder(const Numbering& order) const;
  [[nodiscard]] bool MayDo(const Actor& actor, Act act, unsigned most_stops) const;
  [[nodiscard]] const char* ViolationBy(const Actor& actor) const;

  Models::Crew crew_;
  std::optional<Handshake> handshake_;
  std::array<Actor, kActors> actors_;
  unsigned stops_ = 0;
  bool skip_yield_ = false;
  bool timed_out_ = false;
  bool cancelling_ = false;
};

}  // namespace Interleavings
