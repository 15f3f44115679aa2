#include "docs/examples/server/Audit.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

using Memory::ObjectPtr;

namespace {

void Require(bool holds, const char* invariant) {
  if (holds) return;
  std::fprintf(stderr, "Broken invariant: %s\n", invariant);
  std::_Exit(1);  // Not exit: the workers are still running.
}

void AuditBrain(const Brain& brain, Physics::Point at) {
  const auto target = brain.target.Lock();
  Require(!target || !target->despawned, "nobody targets a despawned entity");
  for (auto waypoint = brain.route; waypoint; waypoint = waypoint->next) {
    const Physics::Point next = waypoint->position;
    Require(std::max(std::abs(next.x - at.x), std::abs(next.y - at.y)) == 1,
            "a route leads on one cell at a time");
    at = next;
  }
}

void AuditEntity(const World& world, ObjectPtr<Entity> entity) {
  Require(!entity->despawned, "the roster holds no despawned entity");
  for (const auto& component : entity->components) {
    Require(component->owner == entity, "a component points back at its entity");
  }
  const auto collider = entity->Find<Collider>();
  const Physics::Body& body = collider->body;
  Require(body.user_data == collider.Get() && world.GetSpace().Bodies().at(body.index) == &body,
          "the physics library has each collider's present address");
  Require(world.Now() - entity->Find<Health>()->healed_at < Health::kHealingPeriod,
          "every timer fires");
  Require(!entity->guild || entity->guild->members.contains(entity), "a guild lists its members");
  AuditBrain(*entity->Find<Brain>(), body.position);
}

template <class T>
std::size_t CountObjects() {
  for (const Memory::TypeStats& entry : Memory::GetCollector().GetTypeStats()) {
    if (*entry.type == Memory::Reflection::GetTypeInfo<T>()) return entry.objects;
  }
  return 0;
}

}  // namespace

void Audit(const World& world) {
  std::int64_t gold = 0;
  std::int64_t guilds = 0;
  for (const auto& entity : world.Entities()) {
    AuditEntity(world, entity);
    for (const auto& item : entity->Find<Inventory>()->items) gold += item->gold;
    if (!entity->guild || entity->guild->leader != entity) continue;
    ++guilds;
    for (const auto& member : entity->guild->members) {
      Require(!member->despawned && member->guild == entity->guild, "a guild lists no outsider");
    }
  }
  const Ledger& ledger = world.GetLedger();
  const std::size_t living = world.Entities().size();
  Require(std::cmp_equal(living, ledger.spawns - ledger.despawns), "no entity is lost");
  Require(living == world.GetSpace().Bodies().size(), "each body belongs to an entity");
  Require(gold == ledger.gold, "no gold is lost or copied");
  Require(guilds == ledger.guilds, "each guild has a living leader");
}

void AuditSurvivors(const World& world) {
  Memory::Collect({.scan_stack = false});
  Require(CountObjects<Entity>() == world.Entities().size(), "despawned entities are collected");
  Require(std::cmp_equal(CountObjects<Guild>(), world.GetLedger().guilds),
          "disbanded guilds are collected");
}

void AuditEmptyHeap() {
  Memory::Collect({.scan_stack = false});
  Require(Memory::GetCollector().GetStats().live_objects == 0, "nothing outlives the world");
}
