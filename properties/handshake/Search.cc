#include "properties/handshake/Search.h"

#include <sched.h>

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "properties/handshake/Stage.h"

namespace Interleavings {
namespace {

struct State {
  std::vector<Move> way;
  std::vector<Move> moves;
  bool can_finish = false;
  std::vector<size_t> comes_from = {};  // By any move but a time-out.
};

// Threads that take turns switch several times faster on one processor.
class OneProcessor {
 public:
  OneProcessor() {
    sched_getaffinity(0, sizeof(before_), &before_);
    cpu_set_t one = {};
    CPU_SET(std::max(sched_getcpu(), 0), &one);
    sched_setaffinity(0, sizeof(one), &one);
  }
  ~OneProcessor() { sched_setaffinity(0, sizeof(before_), &before_); }
  OneProcessor(const OneProcessor&) = delete;
  OneProcessor& operator=(const OneProcessor&) = delete;

 private:
  cpu_set_t before_ = {};
};

std::string Report(std::string what, const std::vector<Move>& way) {
  for (const Move& move : way) what += "\n  " + Describe(move);
  return what;
}

// A state from which the threads cannot all leave without some wait timing out.
const State* FindTrap(std::vector<State>& states) {
  std::vector<size_t> pending;
  for (size_t index = 0; index < states.size(); ++index) {
    if (states[index].can_finish) pending.push_back(index);
  }
  while (!pending.empty()) {
    const State& state = states[pending.back()];
    pending.pop_back();
    for (const size_t earlier : state.comes_from) {
      if (!std::exchange(states[earlier].can_finish, true)) pending.push_back(earlier);
    }
  }
  const auto trap = std::ranges::find(states, false, &State::can_finish);
  return trap != states.end() ? &*trap : nullptr;
}

}  // namespace

Result Search(const Bound& bound) {
  const OneProcessor one_processor;
  Stage stage;
  std::vector<State> states = {{{}, stage.Moves(bound.stops), true}};
  std::unordered_map<std::string, size_t> known = {{stage.Key(), 0}};
  Result result;
  size_t next = 0;
  for (; next < states.size() && states[next].way.size() < bound.moves; ++next) {
    for (const Move move : std::exchange(states[next].moves, {})) {
      // A thread's stack cannot be copied, so each state is reached afresh.
      std::vector<Move> way = states[next].way;
      way.push_back(move);
      stage.Reset();
      for (const Move& step : way) stage.Play(step);
      ++result.transitions;
      const std::vector<Move> moves = stage.Moves(bound.stops);
      const char* violation = stage.Violation();
      if (violation == nullptr &&
          std::ranges::count(moves, Act::kTimeOut, &Move::act) == std::ssize(moves)) {
        violation = "deadlock: no thread can move";
      }
      if (violation != nullptr) {
        result.violation = Report(violation, way);
        return result;
      }
      const auto [entry, is_new] = known.try_emplace(stage.Key(), states.size());
      if (is_new) states.push_back({way, moves, stage.IsEmpty()});
      if (move.act != Act::kTimeOut) states[entry->second].comes_from.push_back(next);
    }
  }
  result.states = states.size();
  result.depth = states.back().way.size();
  result.exhausted = next == states.size();
  if (const State* trap = result.exhausted ? FindTrap(states) : nullptr) {
    result.violation = Report("deadlock: the threads cannot all leave", trap->way);
  }
  return result;
}

}  // namespace Interleavings
