// Stage: the threads' acts.

#include "properties/handshake/Stage.h"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

namespace Interleavings {
namespace {

constexpr std::string_view kActNames[] = {"joins",
                                          "leaves",
                                          "blocks",
                                          "wakes",
                                          "reaches a safe point",
                                          "tries for the turn",
                                          "awaits the turn",
                                          "awaits the turn briefly",
                                          "ends its turn",
                                          "stops the world",
                                          "tries to stop the world",
                                          "resumes the world",
                                          "goes on",
                                          "times out"};

// Under a scheduler the handshake asks only whether there is a deadline.
constexpr Memory::Internal::Clock::time_point kSomeDeadline;

template <class T>
void AppendBytes(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

}  // namespace

std::string Describe(const Move& move) {
  return "thread " + std::to_string(move.actor + 1) + ' ' +
         std::string(kActNames[static_cast<size_t>(move.act)]);
}

Stage::Stage() {
  for (size_t index = 0; index < kActors; ++index) {
    crew_.Start(index + 1,
                [&] { Self().stop_requested = &Memory::Detail::thread_state.stop_requested; });
  }
  Reset();
}

Stage::~Stage() { Reset(); }

void Stage::Reset() {
  cancelling_ = true;
  for (size_t index = 0; index < kActors; ++index) {
    if (crew_.IsSuspended(index + 1)) crew_.Continue(index + 1);
    actors_[index].mind = {};
    actors_[index].member.reset();
    *actors_[index].stop_requested = false;
  }
  cancelling_ = false;
  stops_ = 0;
  handshake_.emplace(this);
}

void Stage::Play(const Move& move) {
  timed_out_ = move.act == Act::kTimeOut;
  if (move.act >= Act::kGoOn) return crew_.Continue(move.actor + 1);
  crew_.Start(move.actor + 1, [this, act = move.act] {
    Mind& mind = Self().mind;
    mind.act = act;
    // The other acts do nothing before their first yield, so a pause there would add no order.
    skip_yield_ = act != Act::kBlock && act != Act::kSafepoint && act != Act::kStop;
    try {
      Perform(Self(), act);
    } catch (const Cancelled&) {
      return;
    }
    mind = {mind.place, mind.has_turn, mind.has_stopped_world};
  });
}

void Stage::Block(Actor& actor) {
  *actor.stop_requested = false;
  handshake_->Block(*actor.member);
  actor.mind.place = Place::kBlocked;
}

void Stage::Wake(Actor& actor) {
  handshake_->Unblock(*actor.member);
  actor.mind.place = Place::kRunning;
}

void Stage::Perform(Actor& actor, Act act) {
  Mind& mind = actor.mind;
  switch (act) {
    case Act::kJoin:
      handshake_->Join(actor.member.emplace(*actor.stop_requested, "actor"));
      mind.place = Place::kRunning;
      break;
    case Act::kLeave:
      handshake_->Leave(*actor.member);
      actor.member.reset();
      mind.place = Place::kOutside;
      break;
    case Act::kBlock:
      return Block(actor);
    case Act::kSafepoint:
      Block(actor);
      mind = {.place = Place::kBlocked, .act = Act::kWake};
      return Wake(actor);
    case Act::kWake:
      return Wake(actor);
    case Act::kTryTurn:
    case Act::kAwaitTurn:
    case Act::kAwaitTurnBriefly:
      mind.has_turn = handshake_->TakeTurn(act == Act::kTryTurn     ? Handshake::kNoWait
                                           : act == Act::kAwaitTurn ? Handshake::kForever
                                                                    : kSomeDeadline);
      break;
    case Act::kEndTurn:
      mind.has_turn = false;
      return handshake_->EndTurn();
    case Act::kStop:
    case Act::kStopBriefly:
      mind.has_stopped_world =
          handshake_->Stop(act == Act::kStop ? Handshake::kForever : kSomeDeadline);
      stops_ += mind.has_stopped_world ? 1 : 0;
      break;
    case Act::kResume:
      mind.has_stopped_world = false;
      return handshake_->Resume();
    case Act::kGoOn:
    case Act::kTimeOut:
      break;
  }
}

void Stage::Suspend(Pause pause) {
  Mind& mind = Self().mind;
  mind.pause = pause;
  mind.notified = false;
  crew_.Suspend();
  if (cancelling_) throw Cancelled();
}

void Stage::Yield() {
  Mind& mind = Self().mind;
  // Each attempt of a stop is like the first.
  if (mind.act == Act::kStop) {
    mind.thought_alone = handshake_->Count() <= 1;
  } else {
    ++mind.yields;
  }
  if (!std::exchange(skip_yield_, false)) Suspend(Pause::kYielded);
}

bool Stage::Wait(bool may_time_out) {
  Suspend(may_time_out ? Pause::kWaitingBriefly : Pause::kWaiting);
  return !timed_out_;
}

void Stage::Notify() {
  for (Actor& actor : actors_) actor.mind.notified = actor.mind.IsWaiting();
}

// The threads are alike, so of the keys under each numbering of them the least stands for all.
std::string Stage::Key() const {
  Numbering order = {0, 1, 2};
  std::string least = KeyUnder(order);
  while (std::ranges::next_permutation(order).found) least = std::min(least, KeyUnder(order));
  return least;
}

// The handshake goes in as bytes, so that no private field, present or future, is left out.
std::string Stage::KeyUnder(const Numbering& order) const {
  std::string key;
  const auto append_words = [&]<class T>(const T& value) {
    std::array<uintptr_t, sizeof(T) / sizeof(uintptr_t)> words = {};
    std::memcpy(words.data(), static_cast<const void*>(&value), sizeof(words));
    for (uintptr_t& word : words) {
      const auto named = std::ranges::find_if(order, [&](size_t index) {
        const auto& member = actors_[index].member;
        return member && word == reinterpret_cast<uintptr_t>(&*member);
      });
      if (named != order.end()) word = ~static_cast<uintptr_t>(named - order.begin());
    }
    AppendBytes(key, words);
  };
  append_words(*handshake_);
  for (const size_t index : order) {
    const Actor& actor = actors_[index];
    AppendBytes(key, actor.mind);
    AppendBytes(key, actor.stop_requested->load());
    if (!actor.member) continue;
    AppendBytes(key, actor.member->state);
    append_words(actor.member->links);
  }
  return key;
}

}  // namespace Interleavings
