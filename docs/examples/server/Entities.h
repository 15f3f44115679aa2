#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "docs/examples/server/Physics.h"
#include "docs/examples/server/Timers.h"
#include "memory/Memory.h"

struct Entity;

struct Item {
  std::string name;
  int gold = 0;
  MEMORY_REFLECT(Item, name, gold);
  MEMORY_MOVABLE(Item);
};

struct Waypoint {
  Physics::Point position;
  Memory::ObjectPtr<Waypoint> next;
  MEMORY_REFLECT(Waypoint, position, next);
  MEMORY_MOVABLE(Waypoint);
};

// A guild and its members point at each other, as an entity and its components do.
struct Guild {
  Memory::ObjectPtr<Entity> leader;
  std::set<Memory::ObjectPtr<Entity>> members;  // Keys keep their order when objects move.
  MEMORY_REFLECT(Guild, leader, members);
  MEMORY_MOVABLE(Guild);
};

struct Component {
  virtual ~Component() = default;
  Memory::ObjectPtr<Entity> owner;
  MEMORY_REFLECT(Component, owner);
  MEMORY_MOVABLE(Component);
};

// The physics library has this object's address for as long as World pins it.
struct Collider : Component {
  Physics::Body body;
  MEMORY_REFLECT_DERIVED(Collider, (Component), body);
};

struct Inventory : Component {
  std::vector<Memory::ObjectPtr<Item>> items;
  MEMORY_REFLECT_DERIVED(Inventory, (Component), items);
};

struct Brain : Component {
  Memory::WeakPtr<Entity> target;
  Memory::ObjectPtr<Waypoint> route;
  MEMORY_REFLECT_DERIVED(Brain, (Component), target, route);
};

struct Health : Component {
  static constexpr int kFull = 100;
  static constexpr int kHealingPeriod = 20;

  void Hurt(int damage) { points -= damage; }

  // Repeats until the component is expired: nobody has to cancel a weakly bound timer.
  void Heal(Memory::ObjectPtr<Timers> timers) {
    points = std::min(points + 5, kFull);
    healed_at = timers->Now();
    timers->After(kHealingPeriod,
                  Memory::BindWeak(&Health::Heal, Memory::PtrFromThis(this), timers));
  }

  int points = kFull;
  std::int64_t healed_at = 0;
  MEMORY_REFLECT_DERIVED(Health, (Component), points, healed_at);
};

struct Entity {
  template <class T>
  Memory::ObjectPtr<T> Add() {
    const Memory::ObjectPtr<T> component = Memory::MakePtr<T>();
    component->owner = Memory::PtrFromThis(this);
    components.push_back(component);
    return component;
  }

  template <class T>
  Memory::ObjectPtr<T> Find() const {
    for (const auto& component : components) {
      if (const auto found = Memory::Cast<T>(component)) return found;
    }
    return nullptr;
  }

  bool despawned = false;
  Memory::ObjectPtr<Guild> guild;
  Memory::Vector<Memory::ObjectPtr<Component>> components;
  MEMORY_REFLECT(Entity, despawned, guild, components);
  MEMORY_MOVABLE(Entity);
};
