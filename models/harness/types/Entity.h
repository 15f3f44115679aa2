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
  virtual void ShellDestroyed(Entity& shell) noexcept = 0;
  virtual void Destroyed(Entity& entity) noexcept = 0;
  virtual void RecordConstructed(bool may_throw) = 0;
  virtual void RecordDestroyed(const Ptr& target) noexcept = 0;

  static inline Observer* current = nullptr;

 protected:
  ~Observer() = default;
};

// Tells a moved-from shell from the object, for classes that report both.
struct ShellFlag {
  ShellFlag() = default;
  ShellFlag(ShellFlag&& other) noexcept { other.is_shell = true; }

  void ReportDestruction(Entity& owner) const {
    is_shell ? Observer::current->ShellDestroyed(owner) : Observer::current->Destroyed(owner);
  }

  bool is_shell = false;
  MEMORY_REFLECT(ShellFlag, is_shell);
};

struct Scripts {
  uint8_t with = 0;  // A register.
  Script construct = Script::kNothing;
  Script destroy = Script::kNothing;
  Script move = Script::kNothing;
  bool throws = false;
  MEMORY_REFLECT(Scripts, with, construct, destroy, move, throws);
};

// Runs a script in its constructor, its move constructor and its destructor.
struct Actor : Entity {
  explicit Actor(Scripts scripts = {}) : scripts(scripts) {
    Observer::current->Constructing(*this);
  }
  Actor(Actor&& other) noexcept
      : Entity(other), slots(other.slots), scripts(other.scripts), flag(std::move(other.flag)) {
    Observer::current->Moved(*this);
  }
  ~Actor() { flag.ReportDestruction(*this); }

  TwoPointers slots;
  Scripts scripts;
  ShellFlag flag;
  MEMORY_REFLECT_DERIVED(Actor, (Entity), slots, scripts, flag);
};

}  // namespace Models
