// Stage: what a thread may do next, and what must hold after every move.

#include <algorithm>

#include "properties/handshake/Stage.h"

namespace Interleavings {

bool Stage::MayDo(const Actor& actor, Act act, unsigned most_stops) const {
  const Mind& mind = actor.mind;
  if (act == Act::kGoOn) return mind.pause == Pause::kYielded || mind.notified;
  if (act == Act::kTimeOut) return mind.pause == Pause::kWaitingBriefly;
  if (mind.pause != Pause::kNone) return false;
  if (mind.has_stopped_world) return act == Act::kResume;
  if (mind.place == Place::kOutside) return act == Act::kJoin;
  if (mind.place == Place::kBlocked) {
    const bool awaits = act == Act::kAwaitTurn || act == Act::kAwaitTurnBriefly;
    return act == Act::kWake || (awaits && !mind.has_turn);
  }
  if (mind.has_turn) {
    const bool stops = act == Act::kStop || act == Act::kStopBriefly;
    return act == Act::kEndTurn || (stops && stops_ < most_stops);
  }
  return act == Act::kLeave || act == Act::kBlock || act == Act::kTryTurn ||
         (act == Act::kSafepoint && *actor.stop_requested);
}

std::vector<Move> Stage::Moves(unsigned most_stops) const {
  std::vector<Move> moves;
  for (size_t actor = 0; actor < kActors; ++actor) {
    for (size_t act = 0; act <= static_cast<size_t>(Act::kTimeOut); ++act) {
      const Move move = {static_cast<uint8_t>(actor), static_cast<Act>(act)};
      if (MayDo(actors_[actor], move.act, most_stops)) moves.push_back(move);
    }
  }
  return moves;
}

bool Stage::IsEmpty() const {
  return std::ranges::none_of(actors_, [](const Actor& actor) { return actor.member.has_value(); });
}

const char* Stage::ViolationBy(const Actor& actor) const {
  const Mind& mind = actor.mind;
  const auto another = [&](auto is) {
    return std::ranges::any_of(actors_,
                               [&](const Actor& other) { return &other != &actor && is(other); });
  };
  // One that has been let go counts, though it has yet to notice.
  const auto runs = [](const Actor& other) {
    return other.mind.place == Place::kRunning ||
           (other.member && other.member->state == Handshake::State::kRunning);
  };
  const bool turn_is_taken = another([](const Actor& other) { return other.mind.has_turn; });
  const bool stop_is_wanted = another([](const Actor& other) { return other.mind.IsStopping(); });
  const bool is_stopped = another([](const Actor& other) { return other.mind.has_stopped_world; });

  if (mind.has_turn && turn_is_taken) return "two threads have the turn";
  if (runs(actor) && is_stopped) return "a thread runs during a stop";
  const bool about_to_block =
      mind.pause == Pause::kYielded && (mind.act == Act::kBlock || mind.act == Act::kSafepoint);
  if (runs(actor) && stop_is_wanted && !about_to_block && !*actor.stop_requested) {
    return "a stop waits for a thread that it has not asked";
  }
  if (!mind.IsWaiting() || mind.notified) return nullptr;
  if (mind.IsStopping()) return another(runs) ? nullptr : "a stop sleeps, though nobody runs";
  if (mind.act == Act::kAwaitTurn || mind.act == Act::kAwaitTurnBriefly) {
    return turn_is_taken ? nullptr : "a thread sleeps, though the turn is free";
  }
  if (runs(actor)) return "a thread sleeps, though it has been let go";
  return is_stopped || stop_is_wanted ? nullptr : "a thread is parked, though there is no stop";
}

const char* Stage::Violation() const {
  for (const Actor& actor : actors_) {
    if (const char* const violation = ViolationBy(actor)) return violation;
  }
  const auto members = std::ranges::count_if(actors_, [](auto& actor) { return !!actor.member; });
  return handshake_->Count() == static_cast<size_t>(members) ? nullptr : "a member is miscounted";
}

}  // namespace Interleavings
