#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "bench/heaps/Heap.h"

// The game world's types. Creatures target each other, so there are cycles; a creature that dies
// drops its target, which is all that reference counting needs.
// NOLINTBEGIN(performance-move-const-arg): the moves are for shared_ptr.
namespace Bench {

struct World;

inline String Numbered(const char* kind, std::size_t number) {
  String name = kind;
  name.append(std::to_string(number));
  return name;
}

struct Item BENCH_MANAGED(Item) {
  Item(String name, std::uint64_t value) : name(std::move(name)), value(value) {}

  String name;
  std::uint64_t value;
  BENCH_FIELDS(Item, name, value);
};

struct Entity BENCH_MANAGED(Entity) {
  explicit Entity(String name) : name(std::move(name)) { ++existing; }
  Entity(const Entity&) = delete;
  Entity& operator=(const Entity&) = delete;
  virtual ~Entity() { --existing; }

  // False once it has left the world.
  virtual bool Update(World& world) = 0;

  static inline std::size_t existing = 0;

  String name;
  BENCH_BASE(Entity, name);
};

struct Creature : Entity {
  Creature(String name, std::size_t slot, std::int64_t health)
      : Entity(std::move(name)), slot(slot), health(health) {}

  bool Update(World& world) override;
  virtual void Take(Local<Item> item, World& world);
  // The value of all that it carries.
  [[nodiscard]] virtual std::uint64_t Worth() const;

  std::size_t slot;
  std::int64_t health;
  Ptr<Creature> target{};
  StdVector<Ptr<Item>> bag;
  BENCH_DERIVED(Creature, Entity, slot, health, target, bag);
};

struct Player final : Creature {
  using Creature::Creature;

  void Take(Local<Item> item, World& world) override;
  [[nodiscard]] std::uint64_t Worth() const override;

  StdMap<std::uint64_t, Ptr<Item>> equipment;
  StdVector<String> journal;
  BENCH_DERIVED(Player, Creature, equipment, journal);
};

struct Projectile final : Entity {
  Projectile(Local<Creature> owner, Local<Creature> target, std::size_t frames)
      : Entity("Arrow"), owner(std::move(owner)), target(std::move(target)), frames(frames) {}

  bool Update(World& world) override;

  Ptr<Creature> owner;
  Ptr<Creature> target;
  std::size_t frames;  // Until it hits.
  BENCH_DERIVED(Projectile, Entity, owner, target, frames);
};

struct Loot final : Entity {
  Loot(String name, Local<Creature> winner) : Entity(std::move(name)), winner(std::move(winner)) {}

  bool Update(World& world) override;

  Ptr<Creature> winner;
  StdVector<Ptr<Item>> items;
  BENCH_DERIVED(Loot, Entity, winner, items);
};

}  // namespace Bench
// NOLINTEND(performance-move-const-arg)
