#pragma once

#include <cstddef>
#include <cstdint>

#include "memory/Memory.h"
#include "models/reference/Model.h"

namespace Models {

struct Entity;
using Ptr = Memory::ObjectPtr<Entity>;

// The base of every test object. Some types have it first, some second, virtually or far in.
struct Entity {
  static constexpr size_t kPaddingOffset = 9;
  static constexpr size_t kPaddingBytes = 3;

  Ptr Self() { return Memory::PtrFromThis(this); }

  uint64_t first_word = 0;
  ObjectType type = ObjectType::kNode;
  Id id = kNull;
  uint64_t payload = 0;
  MEMORY_REFLECT(Entity, first_word, type, id, payload);
};
static_assert(offsetof(Entity, id) == Entity::kPaddingOffset + Entity::kPaddingBytes);

struct TwoPointers {
  Ptr& At(size_t slot) { return slot == 0 ? left : right; }

  Ptr left;
  Ptr right;
  MEMORY_REFLECT(TwoPointers, left, right);
};

// The other base of the types that have two.
struct Side {
  TwoPointers slots;
  MEMORY_REFLECT(Side, slots);
};

struct Actor;

// Told what happens inside the test objects' constructors and destructors.
class Observer {
 public:
  virtual void Constructing(Actor& actor) = 0;
  virtual void Moved(Entity& to) noexcept = 0;
  virtual void MoveConstructed(Entity& to) noexcept = 0;  // No program and no move does this.
  virtual void ShellDestroyed(Entity& shell) noexcept = 0;
  virtual void Destroyed(Entity& entity) noexcept = 0;
  virtual void RecordConstructed(bool may_throw) = 0;
  virtual void RecordDestroyed(const Ptr& target) noexcept = 0;

  static inline Observer* current = nullptr;

 protected:
  ~Observer() = default;
};

// A move runs no code of a class's own, but it does run that of a member which has a Tracing type.
// This member reports its owner's moves, and the end of what each move leaves behind.
class MoveSensor {
 public:
  explicit MoveSensor(const Entity& owner)
      : distance_(static_cast<uint16_t>(reinterpret_cast<uintptr_t>(this) -
                                        reinterpret_cast<uintptr_t>(&owner))) {}
  MoveSensor(MoveSensor&& other) noexcept : distance_(other.distance_) {
    other.is_shell_ = true;
    Observer::current->Moved(Owner());
  }
  ~MoveSensor() {
    if (is_shell_) Observer::current->ShellDestroyed(Owner());
  }

 private:
  Entity& Owner() {
    return *reinterpret_cast<Entity*>(reinterpret_cast<uintptr_t>(this) - distance_);
  }

  uint16_t distance_;
  bool is_shell_ = false;
};

}  // namespace Models

template <>
struct Memory::Reflection::Tracing<Models::MoveSensor> {
  static constexpr bool kUntraced = true;
  static constexpr bool kMovable = true;
  static void Trace(Models::MoveSensor& /*sensor*/, Tracer& /*trace*/) {}
};

namespace Models {

struct Scripts {
  uint8_t with = 0;  // A register.
  Script construct = Script::kNothing;
  Script destroy = Script::kNothing;
  Script move = Script::kNothing;
  bool throws = false;
  MEMORY_REFLECT(Scripts, with, construct, destroy, move, throws);
};

// Runs a script in its constructor, in its destructor and when it moves.
struct Actor : Entity {
  explicit Actor(Scripts scripts = {}) : scripts(scripts) {
    Observer::current->Constructing(*this);
  }
  Actor(Actor&& other) noexcept : Entity(other) { Observer::current->MoveConstructed(*this); }
  ~Actor() { Observer::current->Destroyed(*this); }

  TwoPointers slots;
  Scripts scripts;
  MoveSensor sensor{*this};
  MEMORY_REFLECT_DERIVED(Actor, (Entity), slots, scripts, sensor);
  MEMORY_MOVABLE(Actor);
};

}  // namespace Models
