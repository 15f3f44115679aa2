#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "bench/Workload.h"
#include "bench/heaps/Heap.h"
#include "bench/workloads/Entities.h"

// Creatures shoot each other, die, leave loot and are replaced. Pointers enter containers by
// assignment, never by construction, which would pass no write barrier in Oilpan.
// NOLINTBEGIN(performance-move-const-arg): the moves are for shared_ptr.
namespace Bench {

struct World {
  static constexpr std::size_t kTurns = 1000;  // Creatures that act in each frame.
  static constexpr std::size_t kLongestFlight = 4;
  static constexpr std::size_t kMostEffects = 4 * kTurns * kLongestFlight;
  static constexpr std::size_t kBagSize = 6;

  explicit World(std::size_t size) : size(size), creatures(MakeArray<Ptr<Creature>>(size)) {
    for (std::size_t slot = 0; slot < size; ++slot) Spawn(slot);
  }

  void Spawn(std::size_t slot) {
    Local<Creature> creature{};
    if (++spawned % 8 == 0) {
      creature = Make<Player>(Numbered("Wandering adventurer ", spawned), slot, 200);
    } else {
      creature = Make<Creature>(Numbered("Goblin ", spawned), slot, 50);
    }
    for (std::size_t left = 1 + random.Below(3); left != 0; --left) {
      const std::uint64_t value = 1 + random.Below(1000);
      wealth += value;
      creature->Take(Make<Item>(Numbered("Enchanted sword of level ", value), value), *this);
    }
    creatures[slot] = std::move(creature);
  }

  void Add(Local<Entity> effect) { effects[effect_count++] = std::move(effect); }

  void UpdateEffects() {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < effect_count; ++index) {
      Local<Entity> effect = std::exchange(effects[index], nullptr);
      if (effect->Update(*this)) effects[kept++] = std::move(effect);
    }
    effect_count = kept;
  }

  void PlayFrame() {
    for (std::size_t turn = 0; turn < kTurns; ++turn) {
      creatures[next_turn]->Update(*this);
      if (++next_turn == size) next_turn = 0;
    }
    UpdateEffects();
  }

  std::size_t size;
  Array<Ptr<Creature>> creatures;
  Array<Ptr<Entity>> effects = MakeArray<Ptr<Entity>>(kMostEffects);
  std::size_t effect_count = 0;
  std::size_t next_turn = 0;
  std::size_t spawned = 0;
  std::uint64_t wealth = 0;  // The value of the items that were made and not thrown away.
  Random random;
};

inline bool Creature::Update(World& world) {
  if (!target || target->health <= 0) target = world.creatures[world.random.Below(world.size)];
  const std::size_t frames = 1 + world.random.Below(World::kLongestFlight);
  world.Add(Make<Projectile>(world.creatures[slot], target, frames));
  return true;
}

inline void Creature::Take(Local<Item> item, World& world) {
  if (bag.size() < World::kBagSize) {
    bag.emplace_back() = std::move(item);
    return;
  }
  Ptr<Item>& place = bag[world.random.Below(bag.size())];
  world.wealth -= place->value;
  place = std::move(item);
}

inline std::uint64_t Creature::Worth() const {
  std::uint64_t worth = 0;
  for (const Ptr<Item>& item : bag) worth += item->value;
  return worth;
}

inline void Player::Take(Local<Item> item, World& world) {
  if (journal.size() == 4) journal.clear();
  journal.push_back("Found " + item->name);
  Ptr<Item>& worn = equipment[item->value % 4];
  Local<Item> spare = std::exchange(worn, std::move(item));
  if (spare) Creature::Take(std::move(spare), world);
}

inline std::uint64_t Player::Worth() const {
  std::uint64_t worth = Creature::Worth();
  for (const auto& [place, item] : equipment) worth += item->value;
  return worth;
}

inline bool Projectile::Update(World& world) {
  if (--frames != 0) return true;
  Creature& victim = *target;
  if (victim.health <= 0) return false;
  victim.health -= static_cast<std::int64_t>(10 + world.random.Below(30));
  if (victim.health > 0) return false;

  Local<Loot> loot = Make<Loot>("Remains of " + victim.name, owner);
  world.wealth -= victim.Worth();
  for (const Ptr<Item>& item : victim.bag) {
    world.wealth += item->value;
    loot->items.emplace_back() = item;
  }
  victim.target = nullptr;
  world.Add(std::move(loot));
  world.Spawn(victim.slot);
  return false;
}

inline bool Loot::Update(World& world) {
  for (const Ptr<Item>& item : items) {
    if (winner->health > 0) {
      winner->Take(item, world);
    } else {
      world.wealth -= item->value;
    }
  }
  return false;
}

// Wealth is conserved, and destructors have run for the dead and for none of the living.
inline void CheckWorld(World& world, Result& result) {
  while (world.effect_count != 0) world.UpdateEffects();
  Collect();  // Oilpan may only finish a cycle that is under way, and keep what died during it.
  Collect();
  std::size_t dead_targets = 0;
  std::uint64_t worth = 0;
  for (std::size_t slot = 0; slot < world.size; ++slot) {
    const Creature& creature = *world.creatures[slot];
    worth += creature.Worth();
    result.correct &= creature.slot == slot && creature.health > 0;
    result.checksum = result.checksum * 31 + creature.name.size() + creature.Worth();
    if (creature.target && creature.target->health <= 0) ++dead_targets;
  }
  const std::size_t named_by_residue = 100 + world.size / 20;  // Allowed to a conservative scan.
  result.correct &= worth == world.wealth && Entity::existing >= world.size &&
                    Entity::existing <= world.size + dead_targets + named_by_residue;
}

inline Result GameWorld(Load load) {
  World world(load.size);
  Collect();
  Timer timer(load.count);
  for (std::size_t frame = 0; frame < load.count; ++frame) {
    world.PlayFrame();
    EndFrame();
    timer.EndUnit();
  }
  Result result = timer.Stop();
  result.movable_share = MovableShare<Creature, Player, Projectile, Loot>();
  CheckWorld(world, result);
  return result;
}

}  // namespace Bench
// NOLINTEND(performance-move-const-arg)
