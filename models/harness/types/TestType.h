#pragma once

// One interface over all the test types: each is an Entity with numbered slots.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "memory/Inspector.h"
#include "models/harness/types/Entity.h"

namespace Models {

using Address = std::uintptr_t;

inline Address AddressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

// A pointer as it is stored, which may be stale.
struct StoredPointer {
  uint64_t bits = 0;
  bool reads_null = true;
  bool names_side = false;  // Points at the target's Side and not at its Entity.
};

template <class Pointer>
StoredPointer AsStored(const Pointer& pointer) {
  return {Memory::Inspector::Word(pointer), !pointer,
          std::is_same_v<typename Pointer::element_type, Side>};
}

// What a block holds, read through its C++ members and past the barriers.
struct Sight {
  bool intact = true;  // Strings, self-pointers and the like are as their constructor left them.
  size_t length = 0;   // Of a byte array.
  StoredPointer storage;
  std::vector<StoredPointer> slots;
};

struct Layout {
  const Memory::Reflection::TypeInfo* info = nullptr;  // Only compared, and given to RoomLeft.
  size_t size = 0;                                     // For an array, of one element.
  size_t alignment = 1;
  bool has_destructor = false;
};

class TestType {
 public:
  // Reading, which changes nothing. `start` is the whole object's address.
  virtual Entity* EntityAt(Address start) const = 0;
  virtual Side* SideOf(Entity& entity) const = 0;  // Null if it has none.
  virtual Address StartOf(Entity& entity) const = 0;
  virtual void Inspect(Entity& entity, Sight& sight) const = 0;
  virtual void InspectStorage(Address /*start*/, Sight& /*sight*/) const {}
  // The size that the block behind a Vector, array or Function should have; 0 if it has none.
  virtual size_t StorageBytes(Entity& /*entity*/) const { return 0; }

  // Mutating, through the public API alone. Each applies only to the shapes that have it.
  virtual Ptr Make() const = 0;
  virtual Ptr Load(Entity& entity, size_t slot) const = 0;
  virtual void Store(Entity& entity, size_t slot, const Ptr& value) const = 0;
  virtual void Insert(Entity& /*entity*/, size_t /*slot*/, const Ptr& /*value*/) const {}
  virtual void Erase(Entity& /*entity*/, size_t /*slot*/) const {}
  // False if new elements were not value-initialised.
  virtual bool Resize(Entity& /*entity*/, size_t /*length*/, Resizing /*how*/) const {
    return true;
  }
  virtual void Transfer(Entity& to, Entity& from, Handover how) const = 0;
  // A reference to a slot. `kept` gets the address that a local would hold.
  virtual Ptr* Borrow(Entity& /*entity*/, size_t /*slot*/, bool /*via_data*/,
                      Address& /*kept*/) const {
    return nullptr;
  }
  // To the exact type and back; null if the pointer on the way was wrong.
  virtual Ptr CastDownAndUp(const Ptr& pointer, bool checked) const = 0;

  Layout object;
  Layout storage;
  // Borrow works, and gives a slot in the managed heap, or one in a container's memory.
  bool lends_slots = false;
  bool lends_from_container = false;

 protected:
  ~TestType() = default;
};

const TestType& TypeOf(ObjectType type);

// The documented size of a block.
constexpr size_t BlockBytes(size_t payload) { return 8 + (payload + 7) / 8 * 8; }
constexpr size_t ArrayBlockBytes(const Layout& element, size_t capacity) {
  return BlockBytes((element.alignment > 16 ? element.alignment : 16) + capacity * element.size);
}

}  // namespace Models
