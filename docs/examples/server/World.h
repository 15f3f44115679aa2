#pragma once

#include <cstdint>
#include <random>
#include <unordered_set>
#include <vector>

#include "docs/examples/server/Entities.h"
#include "docs/examples/server/Pathfinders.h"
#include "docs/examples/server/Physics.h"
#include "docs/examples/server/Timers.h"
#include "memory/Memory.h"

// Counted as things happen, apart from the objects, so that an audit can compare the two.
struct Ledger {
  std::int64_t spawns = 0;
  std::int64_t despawns = 0;
  std::int64_t kills = 0;
  std::int64_t guilds = 0;
  std::int64_t gold = 0;
  std::int64_t waypoints = 0;
};

// The game's rules. The outcome depends only on the population and the number of ticks.
// A World is not managed, so it reaches the heap through roots and pins.
class World {
 public:
  using Roster = Memory::Vector<Memory::ObjectPtr<Entity>>;

  World(int population, int threads);

  void Tick();

  const Ledger& GetLedger() const { return ledger_; }
  const Roster& Entities() const { return *entities_; }
  const Physics::Space& GetSpace() const { return space_; }
  std::int64_t Now() const { return timers_->Now(); }

 private:
  int Roll(std::size_t sides) { return static_cast<int>(random_() % sides); }
  Physics::Point RollPoint() { return {Roll(space_.Side()), Roll(space_.Side())}; }

  void Spawn();
  void JoinGuild(Memory::ObjectPtr<Entity> entity);
  void LeaveGuild(Memory::ObjectPtr<Entity> entity);
  void Despawn(Memory::ObjectPtr<Entity> entity);
  void DespawnTheDead();
  void Fight(const Entity& attacker, const Entity& victim);
  void Think(const Entity& entity, std::vector<RouteRequest>& requests);

  std::minstd_rand random_;
  Ledger ledger_;
  Memory::RootPtr<Roster> entities_ = Memory::MakePtr<Roster>();
  Memory::RootPtr<Timers> timers_ = Memory::MakePtr<Timers>();
  std::unordered_set<Memory::PinnedPtr<Collider>> pins_;  // One for each body in space_.
  Physics::Space space_;
  Pathfinders pathfinders_;
};
