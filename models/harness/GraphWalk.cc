#include "models/harness/GraphWalk.h"

#include <algorithm>

#include "models/harness/Costs.h"
#include "models/harness/Registers.h"

namespace Models {
namespace {

using Memory::BlockInfo;
using Memory::BlockState;

constexpr Address kAddressMask = Memory::Detail::kAddressMask;

// Where a pointer is stored, for messages.
struct Origin {
  Holder holder;
  Id owner;      // Null for a register.
  size_t index;  // The slot or the register; past the registers for an extra root.
};

class Walk {
 public:
  Walk(World& world, const WalkRules& rules)
      : world_(world), model_(world.model), rules_(rules), order_(world.buffers.walk_order) {}

  WalkResult Run() {
    ++world_.walks;
    order_.clear();
    FollowRegisters();
    for (size_t next = 0; next < order_.size() && !world_.Failed(); ++next) Scan(order_[next]);
    result_.visited = order_.size();
    if (result_.moved != 0 && held_in_place_) world_.Note(Event::kHeldInPlace);
    return result_;
  }

 private:
  void FollowRegisters() {
    const auto& ids = model_.registers;
    for (size_t i = 0; i < kFirstLocal; ++i) {
      if (world_.taints[i] != Taint::kNone) continue;
      Follow(AsStored(world_.roots[i]), ids[i], {Holder::kRoot, kNull, i});
    }
    for (size_t i = kFirstLocal; i < kFirstPin; ++i) {
      FollowLocal(world_.locals[i - kFirstLocal], ids[i], i);
    }
    for (size_t i = 0; i < world_.other_locals.size(); ++i) {
      if (model_.other_locals[i] == kNull) continue;
      FollowLocal(world_.other_locals[i], model_.other_locals[i], kRegisters + i);
    }
    for (size_t i = kFirstPin; i < kFirstWeak; ++i) {
      Follow(AsStored(world_.pins[i - kFirstPin]), ids[i], {Holder::kPin, kNull, i});
    }
    for (size_t i = kFirstWeak; i < kRegisters; ++i) {
      Follow(AsStored(world_.weaks[i - kFirstWeak]), ids[i], {Holder::kWeak, kNull, i});
    }
    for (size_t i = 0; i < world_.extra_roots.size(); ++i) {
      Follow(AsStored(world_.extra_roots[i]), model_.extra_roots[i],
             {Holder::kRoot, kNull, kRegisters + i});
    }
    for (size_t i = 0; i < world_.extra_weaks.size(); ++i) {
      Follow(AsStored(world_.extra_weaks[i]), world_.extra_weak_targets[i],
             {Holder::kWeak, kNull, kRegisters + i});
    }
  }

  void FollowLocal(const Local& local, Id id, size_t index) {
    const Origin origin = {Holder::kLocal, kNull, index};
    if (local.is_loan) return FollowLoan(local, id, origin);
    if (local.raw == nullptr && local.borrowed == nullptr) {
      return Follow(AsStored(local.pointer.Get()), id, origin);
    }
    const Address address = local.raw != nullptr ? AddressOf(local.raw) : AddressOf(local.borrowed);
    const BlockInfo block = world_.inspector.Describe(address);
    if (block.state == BlockState::kStub) {
      world_.Fail(Oracle::kStructure, "{} moved while the stack pointed into it", world_.Name(id));
    } else if (CheckBlock(block, id, origin)) {
      if (model_[id].is_storage && !Visited(id)) world_.Note(Event::kStorageOutlivedOwner);
      Arrive(block, id, origin);
    }
  }

  void FollowLoan(const Local& local, Id id, const Origin& origin) {
    Follow(world_.LenderOf(id), id, origin);
    if (world_.Failed()) return;
    const TestType& type = TypeOf(model_[id].type);
    Address ignored = 0;
    if (type.Borrow(*type.EntityAt(world_.trails[id].address), local.slot, false, ignored) !=
        local.borrowed) {
      world_.Fail(Oracle::kStructure,
                  "the container of {} moved its elements while {} pointed to one", world_.Name(id),
                  Describe(origin));
    }
  }

  void Follow(const StoredPointer& pointer, Id id, const Origin& origin) {
    if (origin.holder == Holder::kWeak) {
      if (!JudgeWeak(world_, id, pointer.reads_null)) return;
      if (pointer.reads_null || model_[id].fate != Fate::kMustLive) return Mix(0);
    } else if (pointer.reads_null != (id == kNull)) {
      // A pointer that reads null but keeps its identity names something that has died.
      const bool died = pointer.reads_null && pointer.bits != 0;
      world_.Fail(died ? Oracle::kLiveness : Oracle::kGraph, "{} is {}null, but the model has {}",
                  Describe(origin), pointer.reads_null ? "" : "not ", world_.Name(id));
      return;
    }
    if (id == kNull) return Mix(0);
    const Address address = pointer.bits & kAddressMask;
    if (!Visited(id) || address != Target(id, pointer)) {
      if (!Locate(address, pointer, id, origin)) return;
    }
    if ((Memory::Detail::FollowStubs(pointer.bits) & kAddressMask) != Target(id, pointer)) {
      world_.Fail(Oracle::kSignature, "following the stubs from {} does not end at {}",
                  Describe(origin), world_.Name(id));
    }
    Mix(world_.trails[id].ordinal);
  }

  // Finds the block behind a pointer without trusting the memory that it points to.
  bool Locate(Address address, const StoredPointer& pointer, Id id, const Origin& origin) {
    BlockInfo block = world_.inspector.Describe(address);
    const Address offset = address - block.payload;
    if (block.state == BlockState::kStub) {
      if (rules_.forced_update && origin.holder != Holder::kLocal) {
        return world_.Fail(Oracle::kDangling, "{} still names the old place of {} after Collect",
                           Describe(origin), world_.Name(id));
      }
      world_.Note(StalePointerState(pointer.names_side ? Holder::kSideMember : origin.holder));
      block = world_.inspector.Describe(block.moved_to);
    }
    if (!CheckBlock(block, id, origin) || !Arrive(block, id, origin)) return false;
    return block.payload + offset == Target(id, pointer) ||
           world_.Fail(Oracle::kGraph, "{} points to the wrong part of {}", Describe(origin),
                       world_.Name(id));
  }

  bool CheckBlock(const BlockInfo& block, Id id, const Origin& origin) {
    if (block.state == BlockState::kDead || world_.trails[id].destroyed) {
      return world_.Fail(Oracle::kLiveness, "{} is dead, but {} reaches it", world_.Name(id),
                         Describe(origin));
    }
    if (block.state == BlockState::kLive && block.type == LayoutOf(id).info) return true;
    return world_.Fail(Oracle::kDangling, "{} should name {}, but names {} memory",
                       Describe(origin), world_.Name(id),
                       block.state == BlockState::kLive ? "reused" : "freed");
  }

  bool Arrive(const BlockInfo& block, Id id, const Origin& origin) {
    Trail& trail = world_.trails[id];
    if (!model_[id].is_storage) {
      const Id found = TypeOf(model_[id].type).EntityAt(block.payload)->id;
      if (found != id) {
        return world_.Fail(Oracle::kGraph, "{} names {}, but the model has {}", Describe(origin),
                           world_.Name(found), world_.Name(id));
      }
    }
    if (Visited(id)) {
      return block.payload == trail.address ||
             world_.Fail(Oracle::kGraph, "{} names a second copy of {}", Describe(origin),
                         world_.Name(id));
    }
    if (block.payload % LayoutOf(id).alignment != 0) {
      return world_.Fail(Oracle::kStructure, "{} has lost its alignment", world_.Name(id));
    }
    if (block.size != model_[id].bytes) {
      return world_.Fail(Oracle::kAccounting, "{} takes {} bytes, but the model has {}",
                         world_.Name(id), block.size, model_[id].bytes);
    }
    if (trail.walk + 1 == world_.walks) {
      CheckPlace(id, origin.holder == Holder::kStorage ? origin.owner : kNull, block.payload);
    } else {
      ++result_.untracked;
    }
    order_.push_back(id);
    trail.address = block.payload;
    trail.walk = world_.walks;
    trail.ordinal = static_cast<uint32_t>(order_.size());
    return !world_.Failed();
  }

  // Whether it was right for the object to move to `address`, or to stay there.
  bool CheckPlace(Id id, Id owner, Address address) {
    const ModelObject& object = model_[id];
    Trail& trail = world_.trails[id];
    const bool with_owner =
        owner != kNull && RulesOf(object.type).storage_moves == StorageMoves::kWithOwner;
    const bool held = world_.IsHeldInPlace(id) || (with_owner && world_.IsHeldInPlace(owner));
    // Another thread may have given a Vector's storage to a new owner after it moved.
    const bool may_have_changed_hands =
        object.is_storage && world_.threads.Interleaved() && !world_.IsLarge(id) &&
        RulesOf(object.type).storage_moves == StorageMoves::kWithOwner &&
        RulesOf(object.type).may_move;
    const bool movable = world_.MayMove(id, owner) || may_have_changed_hands;
    if (address == trail.address) {
      if (world_.IsLarge(id)) world_.Note(Event::kLargeBlock);
      if (with_owner && (held || !movable)) world_.Note(Event::kStorageStayedWithOwner);
      held_in_place_ = held_in_place_ || (held && movable);
      // The padding that its alignment may need can make a block large.
      const size_t padding = LayoutOf(id).alignment > 8 ? LayoutOf(id).alignment : 0;
      const bool must_move = std::max(id, with_owner ? owner : id) <= rules_.must_move_up_to &&
                             movable && !held &&
                             object.bytes + padding <= world_.tuning.pool_bytes / 4;
      return !must_move || IsWaived(Cost::kMoving) ||
             world_.Fail(Oracle::kStructure, "{} stayed put under move=all", world_.Name(id));
    }
    // A thread that ran meanwhile may have taken hold of it after it moved.
    if ((held && !world_.threads.Interleaved()) || !movable) {
      return world_.Fail(Oracle::kStructure, "{} moved, though it is {}", world_.Name(id),
                         held ? "pinned" : "immovable");
    }
    ++result_.moved;
    trail.former_address = trail.address;
    world_.Note(object.is_storage ? EventState(Event::kStorageMoved)
                                  : MovedState(object.type, rules_.leaves_stubs));
    if (!rules_.leaves_stubs) return true;
    const BlockInfo old = world_.inspector.Describe(trail.address);
    if (rules_.may_free_stubs && old.state != BlockState::kStub) return true;
    const bool signed_as_moved =
        (old.header & Memory::Detail::kMagicSignatureMask) == Memory::Detail::kMagicSignature;
    return (old.state == BlockState::kStub && signed_as_moved && old.moved_to == address) ||
           world_.Fail(Oracle::kSignature, "{} moved, but its old place does not say where to",
                       world_.Name(id));
  }

  // Compares what a block holds with the model, and follows its pointers.
  void Scan(Id id) {
    const ModelObject& object = model_[id];
    const Trail& trail = world_.trails[id];
    const TestType& type = TypeOf(object.type);
    Sight& sight = world_.buffers.sight;
    sight.intact = true;
    sight.length = 0;
    sight.storage = {};
    sight.slots.clear();
    if (object.is_storage) {
      type.InspectStorage(trail.address, sight);
    } else {
      Entity& entity = *type.EntityAt(trail.address);
      if (entity.type != object.type || entity.first_word != object.first_word ||
          entity.payload != object.payload) {
        world_.Fail(Oracle::kGraph, "the payload of {} has changed", world_.Name(id));
        return;
      }
      type.Inspect(entity, sight);
      world_.Note(SurvivedState(object.type));
      Mix(static_cast<uint64_t>(entity.type));
      if (!trail.holds_address) Mix(entity.first_word * 3 + entity.payload);
    }
    if (!sight.intact || sight.length != trail.length) {
      world_.Fail(Oracle::kGraph, "the contents of {} are damaged", world_.Name(id));
    } else if (sight.slots.size() != object.slots.size()) {
      world_.Fail(Oracle::kGraph, "{} has {} slots, but the model has {}", world_.Name(id),
                  sight.slots.size(), object.slots.size());
    }
    Mix(sight.length + sight.slots.size());
    Follow(sight.storage, object.storage, {Holder::kStorage, id, 0});
    const Holder holder = RulesOf(object.type).weak_slots ? Holder::kWeak : Holder::kMember;
    for (size_t slot = 0; slot < object.slots.size() && !world_.Failed(); ++slot) {
      Follow(sight.slots[slot], object.slots[slot], {holder, id, slot});
    }
  }

  [[nodiscard]] bool Visited(Id id) const { return world_.trails[id].walk == world_.walks; }

  [[nodiscard]] const Layout& LayoutOf(Id id) const { return world_.LayoutOf(id); }

  // The address that an up-to-date pointer to a visited object holds.
  [[nodiscard]] Address Target(Id id, const StoredPointer& pointer) const {
    const Address start = world_.trails[id].address;
    if (model_[id].is_storage) return start;
    const TestType& type = TypeOf(model_[id].type);
    Entity* entity = type.EntityAt(start);
    return pointer.names_side ? AddressOf(type.SideOf(*entity)) : AddressOf(entity);
  }

  [[nodiscard]] std::string Describe(const Origin& origin) const {
    if (origin.holder == Holder::kStorage) return "the storage of " + world_.Name(origin.owner);
    if (origin.owner != kNull) {
      return fmt::format("slot {} of {}", origin.index, world_.Name(origin.owner));
    }
    if (origin.index < kRegisters) return std::string(kRegisterNames[origin.index]);
    if (origin.holder == Holder::kLocal) {
      const size_t frame = (origin.index - kRegisters) / kLocals;
      return fmt::format("{} of {}", kLocalNames[origin.index % kLocals],
                         frame < kThreads ? kThreadNames[frame] : kFiberNames[frame - kThreads]);
    }
    return fmt::format("extra root {}", origin.index - kRegisters);
  }

  void Mix(uint64_t value) {
    result_.digest = (result_.digest + value + 1) * 0x9E3779B97F4A7C15;
    result_.digest ^= result_.digest >> 29;
  }

  World& world_;
  const Model& model_;
  const WalkRules& rules_;
  std::vector<Id>& order_;
  WalkResult result_;
  bool held_in_place_ = false;
};

}  // namespace

WalkResult WalkGraph(World& world, const WalkRules& rules) { return Walk(world, rules).Run(); }

}  // namespace Models
