// Test types that differ in layout, inheritance and how they may move.

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "models/harness/types/Adapters.h"

namespace Models {
namespace {

// Short enough that a std::string points into itself.
constexpr std::string_view kShortName = "short";

struct Name {
  [[nodiscard]] bool Intact() const {
    return text == kShortName && text.capacity() < sizeof(std::string);
  }

  std::string text{kShortName};
  MEMORY_REFLECT(Name, text);
};

template <size_t kAlignment = alignof(Ptr)>
struct alignas(kAlignment) OnePointer {
  Ptr& At(size_t /*slot*/) { return only; }

  Ptr only;
  MEMORY_REFLECT(OnePointer, only);
};

struct Leaf : Entity {
  static inline OnePointer<> slots;  // Never used: a Leaf has no slots.
  MEMORY_REFLECT_DERIVED(Leaf, (Entity));
  MEMORY_MOVABLE(Leaf);
};

struct Named : Plain<OnePointer<>> {
  [[nodiscard]] bool Intact() const { return name.Intact(); }

  Name name;
  MEMORY_REFLECT_DERIVED(Named, (Plain<OnePointer<>>), name);
  MEMORY_MOVABLE(Named);
};

// Has no wide padding, which reflection could not tell from a member left out.
struct alignas(64) Aligned64 : Reporting<OnePointer<>> {
  uint64_t filler[(64 - sizeof(Reporting)) / sizeof(uint64_t)] = {};
  MEMORY_REFLECT_DERIVED(Aligned64, (Reporting<OnePointer<>>), filler);
  MEMORY_MOVABLE(Aligned64);
};

struct SelfPointing : Entity {
  [[nodiscard]] bool Intact() const { return self == this; }

  OnePointer<> slots;
  const SelfPointing* self = this;
  MEMORY_REFLECT_DERIVED(SelfPointing, (Entity), slots, self);
};

struct Anchor : Entity {
  MEMORY_REFLECT_DERIVED(Anchor, (Entity));
  MEMORY_IMMOVABLE(Anchor);
};

struct Anchored : Entity {
  TwoPointers slots;
  MEMORY_REFLECT_DERIVED(Anchored, (Entity), slots);
  MEMORY_IMMOVABLE(Anchored);
};

struct File : Entity {
  ~File() { Observer::current->Destroyed(*this); }

  TwoPointers slots;
  MEMORY_REFLECT_DERIVED(File, (Entity), slots);
};

struct Handle {
  ~Handle() { Observer::current->Destroyed(*owner); }

  Entity* owner;
  MEMORY_REFLECT(Handle, owner);
};

// Its member keeps its address.
struct Door : Entity {
  [[nodiscard]] bool Intact() const { return name.Intact(); }

  TwoPointers slots;
  Name name;
  Handle handle{this};
  MEMORY_REFLECT_DERIVED(Door, (Entity), slots, name, handle);
};

struct Listener : Entity {
  [[nodiscard]] bool Intact() const { return callback() == this; }

  TwoPointers slots;
  std::function<const Listener*()> callback = [this] { return this; };
  MEMORY_REFLECT_DERIVED(Listener, (Entity), slots, callback);
  MEMORY_MOVABLE(Listener);
};

struct Unlisted : Entity {
  [[nodiscard]] bool Intact() const { return hidden.Intact(); }

  TwoPointers slots;
  Name hidden;
  MEMORY_REFLECT_DERIVED(Unlisted, (Entity), slots);
  MEMORY_MOVABLE(Unlisted);
};

struct Polymorphic : Entity {
  virtual ~Polymorphic() { Observer::current->Destroyed(*this); }

  TwoPointers slots;
  MEMORY_REFLECT_DERIVED(Polymorphic, (Entity), slots);
};

struct Creature : Entity {
  virtual ~Creature() = default;
  [[nodiscard]] virtual bool Intact() const = 0;

  MEMORY_REFLECT_DERIVED(Creature, (Entity));
  MEMORY_MOVABLE(Creature);
};

// A polymorphic base's MEMORY_MOVABLE serves for it.
struct Monster : Creature, Side {
  ~Monster() override { Observer::current->Destroyed(*this); }
  [[nodiscard]] bool Intact() const override {
    return name.Intact() && std::next(loot.begin()) == loot.end() && path.back() == 3;
  }

  Name name;
  std::map<int, int> loot = {{1, 2}};
  std::deque<int> path = {3};
  MEMORY_REFLECT_DERIVED(Monster, (Creature, Side), name, loot, path);
};

struct SecondBase : Side, Entity {
  MEMORY_REFLECT_DERIVED(SecondBase, (Side, Entity));
  MEMORY_MOVABLE(SecondBase);
};

struct LeftArm : virtual Entity {
  MEMORY_REFLECT_DERIVED(LeftArm, (Entity));
};
struct RightArm : virtual Side, virtual Entity {
  MEMORY_REFLECT_DERIVED(RightArm, (Side, Entity));
};
struct VirtualBase final : LeftArm, RightArm {
  static VirtualBase& Around(Entity& entity) {
    static const Address offset = [] {
      const VirtualBase sample;
      return AddressOf(static_cast<const Entity*>(&sample)) - AddressOf(&sample);
    }();
    return *reinterpret_cast<VirtualBase*>(AddressOf(&entity) - offset);
  }

  MEMORY_REFLECT_DERIVED(VirtualBase, (LeftArm, RightArm));
  MEMORY_MOVABLE(VirtualBase);
};

template <size_t kBytes>
struct Bulk {
  Bulk() {}  // NOLINT(modernize-use-equals-default): left uninitialised, for speed.

  char bytes[kBytes];
  MEMORY_REFLECT(Bulk, bytes);
};

// Its Entity is further in than a pointer's offset field can say.
struct FarBase : Side, Bulk<33000>, Entity {
  FarBase() {}  // NOLINT(modernize-use-equals-default): as for Bulk.
  MEMORY_REFLECT_DERIVED(FarBase, (Side, Bulk<33000>, Entity));
  MEMORY_MOVABLE(FarBase);
};

// The same for both of its bases, in a block that is small enough to move.
struct MidBase : Bulk<1504>, Side, Entity {
  MidBase() {}  // NOLINT(modernize-use-equals-default): as for Bulk.
  MEMORY_REFLECT_DERIVED(MidBase, (Bulk<1504>, Side, Entity));
  MEMORY_MOVABLE(MidBase);
};

struct Large : Entity {
  Large() {}  // NOLINT(modernize-use-equals-default): as for Bulk.

  Bulk<17000> bulk;
  TwoPointers slots;
  MEMORY_REFLECT_DERIVED(Large, (Entity), bulk, slots);
  MEMORY_MOVABLE(Large);
};

// Holds a target by its Side alone, if it has one.
struct SidePointers {
  [[nodiscard]] StoredPointer Stored(size_t slot) const {
    return sides[slot] ? AsStored(sides[slot]) : AsStored(others[slot]);
  }
  [[nodiscard]] Ptr Load(size_t slot) const {
    return sides[slot] ? Memory::Cast<Entity>(sides[slot]) : others[slot];
  }
  void Store(size_t slot, const Ptr& value) {
    sides[slot] = Memory::Cast<Side>(value);
    others[slot] = sides[slot] ? nullptr : value;
  }

  Memory::ObjectPtr<Side> sides[2];
  Ptr others[2];
  MEMORY_REFLECT(SidePointers, sides, others);
};

struct WeakPointers {
  [[nodiscard]] StoredPointer Stored(size_t slot) const { return AsStored(targets[slot]); }
  [[nodiscard]] Ptr Load(size_t slot) const { return targets[slot].Lock(); }
  void Store(size_t slot, const Ptr& value) { targets[slot] = value; }

  Memory::WeakPtr<Entity> targets[2];
  MEMORY_REFLECT(WeakPointers, targets);
};

template <class T>
constexpr auto kFixed = Instance<FixedAdapter<T>>;

}  // namespace

const TestType* FindClassType(ObjectType type) {
  using enum ObjectType;
  // clang-format off
  switch (type) {
    case kNode: return kFixed<Plain<TwoPointers>>();
    case kLeaf: return kFixed<Leaf>();
    case kLink: return kFixed<Plain<OnePointer<>>>();
    case kTracked: return kFixed<Reporting<TwoPointers>>();
    case kNamed: return kFixed<Named>();
    case kSelfPointing: return kFixed<SelfPointing>();
    case kAnchored: return kFixed<Anchored>();
    case kAnchoredChild: return kFixed<Reporting<TwoPointers, Anchor>>();
    case kFile: return kFixed<File>();
    case kDoor: return kFixed<Door>();
    case kListener: return kFixed<Listener>();
    case kUnlisted: return kFixed<Unlisted>();
    case kPolymorphic: return kFixed<Polymorphic>();
    case kMonster: return kFixed<Monster>();
    case kSecondBase: return kFixed<SecondBase>();
    case kVirtualBase: return kFixed<VirtualBase>();
    case kFarBase: return kFixed<FarBase>();
    case kMidBase: return kFixed<MidBase>();
    case kSideHolder: return kFixed<Plain<SidePointers>>();
    case kAligned16: return kFixed<Plain<OnePointer<16>>>();
    case kAligned64: return kFixed<Aligned64>();
    case kAligned4096: return kFixed<Plain<OnePointer<4096>>>();
    case kLarge: return kFixed<Large>();
    case kActor: return kFixed<Actor>();
    case kWatcher: return kFixed<Plain<WeakPointers>>();
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace Models
