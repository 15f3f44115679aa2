#include "docs/examples/server/World.h"

#include <cmath>
#include <string>
#include <utility>

using Memory::MakePtr;
using Memory::ObjectPtr;

namespace {

constexpr int kCellsPerEntity = 16;
constexpr std::size_t kBagSize = 8;
constexpr int kRespawnDelay = 10;

// The colliders are pinned, so the addresses that the library gives back are still good.
void OnContact(void* user_data, void* other_user_data) {
  const ObjectPtr<Entity> entity = static_cast<Collider*>(user_data)->owner;
  const ObjectPtr<Entity> other = static_cast<Collider*>(other_user_data)->owner;
  if (!entity->guild || entity->guild != other->guild) entity->Find<Brain>()->target = other;
}

}  // namespace

World::World(int population, int threads)
    : space_(static_cast<int>(std::sqrt(population * kCellsPerEntity))), pathfinders_(threads) {
  for (int i = 0; i < population; ++i) Spawn();
}

void World::Tick() {
  for (const RouteRequest& request : pathfinders_.Finish()) {
    if (const auto brain = request.asker.Lock()) brain->route = request.route;
  }
  timers_->Advance();
  std::vector<RouteRequest> requests;
  for (const auto& entity : *entities_) Think(*entity, requests);
  space_.Advance(OnContact);
  DespawnTheDead();
  pathfinders_.Start(std::move(requests));
}

void World::Spawn() {
  const auto entity = MakePtr<Entity>();
  entity->Add<Brain>();

  const auto collider = entity->Add<Collider>();
  pins_.insert(collider);
  collider->body = {.position = RollPoint(), .velocity = {}, .user_data = collider.Get()};
  space_.Add(&collider->body);

  const auto health = entity->Add<Health>();
  health->Heal(timers_);
  const auto die_of_age = Memory::BindWeak(&Health::Hurt, health, 10 * Health::kFull);
  timers_->After(1 + Roll(Timers::kMaxDelay), die_of_age);

  const auto item = MakePtr<Item>("Heirloom number " + std::to_string(ledger_.spawns), Roll(100));
  entity->Add<Inventory>()->items.push_back(item);
  ledger_.gold += item->gold;

  JoinGuild(entity);
  entities_->push_back(entity);
  ++ledger_.spawns;
}

// Nothing but its members holds a guild.
void World::JoinGuild(ObjectPtr<Entity> entity) {
  if (entities_->empty() || Roll(8) == 0) {
    entity->guild = MakePtr<Guild>();
    entity->guild->leader = entity;
    ++ledger_.guilds;
  } else {
    entity->guild = (*entities_)[Roll(entities_->size())]->guild;
  }
  if (entity->guild) entity->guild->members.insert(entity);
}

// A guild ends with its leader. The two still point at each other, and are collected together.
void World::LeaveGuild(ObjectPtr<Entity> entity) {
  const ObjectPtr<Guild> guild = entity->guild;
  if (!guild) return;
  guild->members.erase(entity);
  if (guild->leader != entity) return;
  for (const auto& member : guild->members) member->guild = nullptr;
  --ledger_.guilds;
}

// What must happen now is done here, not in a destructor, which may run seconds later.
void World::Despawn(ObjectPtr<Entity> entity) {
  entity->despawned = true;
  Memory::Expire(entity);
  for (const auto& component : entity->components) Memory::Expire(component);

  const auto collider = entity->Find<Collider>();
  space_.Remove(&collider->body);
  collider->body.user_data = nullptr;  // A movable object's address must not outlast its pin.
  pins_.erase(collider);

  LeaveGuild(entity);
  for (const auto& item : entity->Find<Inventory>()->items) ledger_.gold -= item->gold;
  ++ledger_.despawns;
  timers_->After(kRespawnDelay, [this] { Spawn(); });  // Legal, as a World is not managed.
}

void World::DespawnTheDead() {
  Roster& entities = *entities_;
  for (std::size_t i = entities.size(); i-- > 0;) {
    if (entities[i]->Find<Health>()->points > 0) continue;
    Despawn(entities[i]);
    entities[i] = entities.back();
    entities.pop_back();
  }
}

void World::Fight(const Entity& attacker, const Entity& victim) {
  const auto health = victim.Find<Health>();
  if (health->points <= 0) return;
  health->Hurt(Roll(4));
  if (health->points > 0) return;
  ++ledger_.kills;
  auto& bag = attacker.Find<Inventory>()->items;
  auto& loot = victim.Find<Inventory>()->items;
  for (; !loot.empty() && bag.size() < kBagSize; loot.pop_back()) bag.push_back(loot.back());
}

void World::Think(const Entity& entity, std::vector<RouteRequest>& requests) {
  const auto brain = entity.Find<Brain>();
  if (const auto target = brain->target.Lock()) Fight(entity, *target);

  Physics::Body& body = entity.Find<Collider>()->body;
  if (!brain->route) {
    body.velocity = {};
    requests.push_back({.asker = brain, .from = body.position, .to = RollPoint(), .route = {}});
    return;
  }
  const Physics::Point next = brain->route->position;
  body.velocity = {next.x - body.position.x, next.y - body.position.y};
  brain->route = brain->route->next;
  ++ledger_.waypoints;
}
