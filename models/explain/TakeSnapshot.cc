#include "models/explain/TakeSnapshot.h"

#include <algorithm>

#include "models/harness/types/Adapters.h"

namespace Models {
namespace {

using Memory::BlockState;
using Block = BlockMap::Block;

constexpr std::string_view kThroughMarker = "through a marker";

enum class Strength : uint8_t { kStrong, kLocal, kWeak };

class Snapshotter {
 public:
  Snapshotter(World& world, const BlockMap& blocks, bool forced_update)
      : world_(world), model_(world.model), blocks_(blocks), forced_update_(forced_update) {
    // The run's own model learns what is reachable only at a safe point.
    model_.SafePoint();
  }

  Snapshot Take() && {
    snapshot_.phase = kPhaseNames[static_cast<size_t>(world_.CurrentPhase())];
    for (size_t index = 0; index < kRegisters; ++index) AddRegister(index);
    for (size_t i = 0; i < world_.extra_roots.size(); ++i) {
      AddRoot(kExtraRoots, "roots");
      AddEdge(kExtraRoots, static_cast<int64_t>(i), AsStored(world_.extra_roots[i]),
              model_.extra_roots[i], Strength::kStrong);
    }
    for (Id id = 1; id <= model_.LastId(); ++id) AddObject(id);
    for (const auto& [header, block] : blocks_.Blocks()) {
      const Block* holder =
          block.state == BlockState::kStub ? blocks_.Holding(block.moved_to) : &block;
      snapshot_.blocks[static_cast<int64_t>(block.pool << 16 | block.offset)] = {
          block.pool, block.offset, block.size, StateOf(block),
          holder != nullptr ? holder->id : kNull};
    }
    SortWrongEdges();
    return std::move(snapshot_);
  }

 private:
  // Breadth first from the registers, as the oracles walk, so the first is the one they name.
  void SortWrongEdges() {
    if (snapshot_.wrong.empty()) return;
    std::vector<NodeKey> order;
    order.reserve(snapshot_.model.size());
    for (size_t index = 0; index < kRegisters; ++index) order.push_back(KeyOfRegister(index));
    order.push_back(kExtraRoots);
    std::map<NodeKey, size_t> ranks;
    for (size_t next = 0; next < order.size(); ++next) {
      const auto node = snapshot_.model.find(order[next]);
      if (node == snapshot_.model.end() || !ranks.try_emplace(node->first, next).second) continue;
      for (const GraphEdge& edge : node->second.edges) order.push_back(edge.to);
    }
    std::ranges::sort(snapshot_.wrong, {}, [&](const WrongEdge& wrong) {
      return std::pair(ranks[wrong.from], wrong.real.slot);
    });
  }

  [[nodiscard]] bool IsReachable(Id id) const {
    return id != kNull && model_[id].fate == Fate::kMustLive;
  }

  // The collector notes a pin only when it next marks, but the promise holds from now.
  [[nodiscard]] bool IsHeldInPlace(Id id) const { return id != kNull && world_.IsHeldInPlace(id); }

  [[nodiscard]] std::string_view StateOf(const Block& block) const {
    if (block.state == BlockState::kStub) return "marker";
    if (block.state == BlockState::kFree) return "free";
    if (block.state != BlockState::kLive) return "dead";
    if (block.just_moved) return "moved";
    if (block.pinned || IsHeldInPlace(block.id)) return "pinned";
    return IsReachable(block.id) ? "live" : "unreachable";
  }

  void AddRoot(NodeKey key, std::string_view name) {
    snapshot_.model.try_emplace(key, GraphNode{name, "root"});
    snapshot_.real.try_emplace(key, GraphNode{name, "root"});
  }

  void AddRegister(size_t index) {
    StoredPointer pointer;
    Strength strength = Strength::kStrong;
    switch (KindOfRegister(index)) {
      case RegisterKind::kRoot:
        if (world_.taints[index] == Taint::kNone) pointer = AsStored(world_.roots[index]);
        break;
      case RegisterKind::kLocal: {
        const Local& local = world_.locals[index - kFirstLocal];
        const Address raw = AddressOf(local.raw) | AddressOf(local.borrowed);
        pointer = raw != 0 ? StoredPointer{raw, false} : AsStored(local.pointer.Get());
        if (local.is_loan) pointer = world_.LenderOf(model_.registers[index]);
        strength = Strength::kLocal;
        break;
      }
      case RegisterKind::kPin:
        pointer = AsStored(world_.pins[index - kFirstPin]);
        break;
      case RegisterKind::kWeak:
        pointer = AsStored(world_.weaks[index - kFirstWeak]);
        strength = Strength::kWeak;
        break;
    }
    if (pointer.reads_null && model_.registers[index] == kNull) return;
    AddRoot(KeyOfRegister(index), kRegisterNames[index]);
    AddEdge(KeyOfRegister(index), 0, pointer, model_.registers[index], strength);
  }

  void AddObject(Id id) {
    const ModelObject& object = model_[id];
    const std::string_view name = kTypeNames[static_cast<size_t>(object.type)];
    const Block* const block = blocks_.HomeOf(id);
    if (block != nullptr) snapshot_.real[id] = {name, StateOf(*block), object.is_storage};
    if (object.fate == Fate::kGone) return;
    const std::string_view state = IsHeldInPlace(id) ? "pinned" : "live";
    snapshot_.model[id] = {name, IsReachable(id) ? state : "unreachable", object.is_storage};

    Sight sight;
    const TestType& type = TypeOf(object.type);
    const bool readable = block != nullptr && block->state == BlockState::kLive &&
                          (IsReachable(id) || world_.CurrentPhase() <= Phase::kMark);
    if (readable && object.is_storage) type.InspectStorage(block->payload, sight);
    if (readable && !object.is_storage) type.Inspect(*type.EntityAt(block->payload), sight);
    const auto add = [&](int64_t slot, const StoredPointer& pointer, Id expected,
                         Strength strength) {
      readable ? AddEdge(id, slot, pointer, expected, strength)
               : AddModelEdge(id, slot, expected, strength);
    };
    add(kStorageSlot, sight.storage, object.storage, Strength::kStrong);
    sight.slots.resize(std::max(sight.slots.size(), object.slots.size()));
    for (size_t slot = 0; slot < sight.slots.size(); ++slot) {
      add(static_cast<int64_t>(slot), sight.slots[slot],
          slot < object.slots.size() ? object.slots[slot] : kNull,
          RulesOf(object.type).weak_slots ? Strength::kWeak : Strength::kStrong);
    }
  }

  void AddModelEdge(NodeKey from, int64_t slot, Id to, Strength strength) {
    const bool weak = strength == Strength::kWeak;
    if (to == kNull || model_[to].fate == Fate::kGone || (weak && model_[to].expired)) return;
    snapshot_.model[from].edges.push_back({slot, to, weak ? "weak" : ""});
  }

  [[nodiscard]] GraphEdge Follow(int64_t slot, const StoredPointer& pointer) const {
    if (pointer.reads_null) return {slot, kNowhere};
    const Block* block = blocks_.Holding(pointer.bits & Memory::Detail::kAddressMask);
    const bool stale = block != nullptr && block->state == BlockState::kStub;
    if (stale) block = blocks_.Holding(block->moved_to);
    if (block == nullptr || block->state == BlockState::kFree)
      return {slot, kNoObject, "freed memory"};
    if (block->id == kNull) return {slot, kNoObject, "a block that the model does not know"};
    if (block->state != BlockState::kLive) return {slot, block->id, "which is dead"};
    return {slot, block->id, stale ? kThroughMarker : ""};
  }

  void AddEdge(NodeKey from, int64_t slot, const StoredPointer& pointer, Id expected,
               Strength strength) {
    AddModelEdge(from, slot, expected, strength);
    const bool weak = strength == Strength::kWeak;
    if (weak && expected != kNull && model_[expected].expired) expected = kNull;
    GraphEdge edge = Follow(slot, pointer);
    const bool may_be_stale = !forced_update_ || strength == Strength::kLocal;
    const bool right =
        edge.to == expected && (edge.note.empty() || (edge.note == kThroughMarker && may_be_stale));
    // Nothing is promised of garbage, nor of a weak pointer to it until it must be gone.
    const bool promised = (from < 0 || IsReachable(static_cast<Id>(from))) &&
                          (!weak || expected == kNull || IsReachable(expected) ||
                           (model_[expected].fate == Fate::kGone && edge.to != kNowhere));
    const bool outlives = weak && expected != kNull && model_[expected].fate == Fate::kGone;
    if (promised && (!right || outlives)) {
      snapshot_.wrong.push_back({from, edge, outlives ? kNull : expected});
    } else if (edge.to == kNoObject) {
      return;
    }
    if (edge.to == kNoObject) snapshot_.real[kNoObject] = {"no object", "lost"};
    if (weak && edge.note.empty()) edge.note = "weak";
    if (edge.to != kNowhere) snapshot_.real[from].edges.push_back(edge);
  }

  World& world_;
  Model model_;
  const BlockMap& blocks_;
  const bool forced_update_;
  Snapshot snapshot_;
};

}  // namespace

Snapshot TakeSnapshot(World& world, BlockMap& blocks, bool forced_update) {
  blocks.Update();
  return Snapshotter(world, blocks, forced_update).Take();
}

}  // namespace Models
