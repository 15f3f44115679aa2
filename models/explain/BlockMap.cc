#include "models/explain/BlockMap.h"

#include <algorithm>
#include <utility>

namespace Models {
namespace {

using Memory::BlockState;
using Memory::Detail::kHeaderSize;

// Pools start at multiples of this, whatever their size, and each takes the lowest free slot.
constexpr Address kSlotBytes = 65536;
// A collection may fill pools in which the harness has yet to see an object.
constexpr Address kSlotsBeyond = 64;

bool HoldsObject(const Memory::BlockInfo& block) {
  return block.state == BlockState::kLive || block.state == BlockState::kDead;
}

}  // namespace

void BlockMap::Update() {
  WalkPools();
  Identify();
}

const BlockMap::Block* BlockMap::Holding(Address address) const {
  auto found = blocks_.upper_bound(address);
  if (found == blocks_.begin()) return nullptr;
  --found;
  return address < found->first + found->second.size ? &found->second : nullptr;
}

const BlockMap::Block* BlockMap::HomeOf(Id id) const {
  return claimed_[id] ? &blocks_.at(homes_[id]) : nullptr;
}

void BlockMap::WalkPools() {
  for (const Trail& trail : world_.trails) {
    if (trail.address == 0) continue;
    lowest_slot_ = std::min(lowest_slot_, trail.address / kSlotBytes);
    highest_slot_ = std::max(highest_slot_, trail.address / kSlotBytes);
  }
  blocks_.clear();
  if (highest_slot_ == 0) return;
  for (Address slot = lowest_slot_ - kSlotsBeyond; slot <= highest_slot_ + kSlotsBeyond;) {
    slot = WalkPool(slot);
  }
}

// Gives the next slot.
Address BlockMap::WalkPool(Address slot) {
  const Address start = slot * kSlotBytes;
  Address at = start;
  // A large block may begin some way in, for its alignment, and is found from anywhere in its slot.
  do {
    const Memory::BlockInfo info = world_.inspector.Describe(at);
    const Address header = info.payload - kHeaderSize;
    if (info.state == BlockState::kOutside || header + info.size <= at) break;
    const size_t pool = pool_numbers_.try_emplace(slot, pool_numbers_.size() + 1).first->second;
    blocks_[header] = {info, pool, header - start};
    highest_slot_ = std::max(highest_slot_, slot);
    at = header + info.size;
  } while (at < start + kSlotBytes);
  return std::max(slot + 1, (at + kSlotBytes - 1) / kSlotBytes);
}

void BlockMap::Claim(Block& block, Id id) {
  if (id == kNull || id > world_.model.LastId() || block.id != kNull) return;
  const ModelObject& object = world_.model[id];
  const TestType& type = TypeOf(object.type);
  if (!HoldsObject(block) || block.type != (object.is_storage ? type.storage : type.object).info) {
    return;
  }
  block.id = id;
  if (claimed_[id]) return;  // A second copy.
  const Address header = block.payload - kHeaderSize;
  block.just_moved = homes_[id] != 0 && homes_[id] != header;
  homes_[id] = header;
  claimed_[id] = true;
}

void BlockMap::ClaimOnlyMatch(Id storage) {
  const ModelObject& object = world_.model[storage];
  Block* match = nullptr;
  for (auto& [header, block] : blocks_) {
    if (block.id != kNull || block.size != object.bytes ||
        block.type != TypeOf(object.type).storage.info) {
      continue;
    }
    if (std::exchange(match, &block) != nullptr) return;
  }
  if (match != nullptr) Claim(*match, storage);
}

void BlockMap::Identify() {
  const Model& model = world_.model;
  homes_.resize(model.LastId() + 1);
  claimed_.assign(homes_.size(), false);
  std::map<const Memory::Reflection::TypeInfo*, const TestType*> types;
  for (size_t i = 0; i < kObjectTypes; ++i) {
    const TestType& type = TypeOf(static_cast<ObjectType>(i));
    types[type.object.info] = &type;
  }
  // An object says which it is, and leads to its storage.
  for (auto& [header, block] : blocks_) {
    const auto type = types.find(block.type);
    if (!HoldsObject(block) || block.is_array || type == types.end()) continue;
    Entity& entity = *type->second->EntityAt(block.payload);
    Claim(block, entity.id);
    if (block.id == kNull || block.state != BlockState::kLive) continue;
    if (model[block.id].storage == kNull || model[block.id].fate == Fate::kGone) continue;
    Sight sight;
    TypeOf(model[block.id].type).Inspect(entity, sight);
    const Block* storage = Holding(sight.storage.bits & Memory::Detail::kAddressMask);
    if (storage != nullptr && storage->state == BlockState::kStub) {
      storage = Holding(storage->moved_to);
    }
    if (storage != nullptr && !claimed_[model[block.id].storage]) {
      Claim(blocks_.at(storage->payload - kHeaderSize), model[block.id].storage);
    }
  }
  // Storage that has lost its owner is known only by where it was last seen, or by its size.
  for (Id id = 1; id <= model.LastId(); ++id) {
    if (claimed_[id] || !model[id].is_storage || model[id].fate == Fate::kGone) continue;
    const auto block = blocks_.find(world_.trails[id].address - kHeaderSize);
    if (block != blocks_.end()) Claim(block->second, id);
    if (!claimed_[id] && model[id].fate == Fate::kMustLive) ClaimOnlyMatch(id);
  }
}

}  // namespace Models
