#pragma once

// Reads and writes registers, on the real side and in the model together. Here and in every other
// operation the real side goes first, so that std::bad_alloc leaves the two in step.

#include <optional>

#include "models/harness/World.h"

namespace Models {

// A pointer and what the model says it names. Valid until the next safe point.
struct Value {
  Id id = kNull;
  Ptr pointer;
};

// An object that is open for reading and writing. Valid until the next safe point.
struct Subject {
  explicit operator bool() const { return entity != nullptr; }

  Id id = kNull;
  Entity* entity = nullptr;
  const TestType* type = nullptr;
  bool is_raw = false;  // Reached by an address that was kept, and so through no barrier.
};

// The first register from `start` on, wrapping round, that names an object which `suits`.
template <class Predicate>
std::optional<size_t> Resolve(const World& world, size_t start, Predicate suits) {
  for (size_t step = 0; step < kRegisters; ++step) {
    const size_t index = (start + step) % kRegisters;
    const Id id = world.model.registers[index];
    if (id == kNull) continue;
    const bool borrowed = KindOfRegister(index) == RegisterKind::kLocal &&
                          world.locals[index - kFirstLocal].borrowed != nullptr;
    if (!borrowed && suits(id)) return index;
  }
  return std::nullopt;
}
std::optional<size_t> Resolve(const World& world, size_t start);
// The first local from `start` on that refers to a slot which still exists.
std::optional<size_t> ResolveBorrowed(const World& world, size_t start);
// Two distinct objects of one type, or none.
std::pair<std::optional<size_t>, std::optional<size_t>> ResolveAlike(const World& world,
                                                                     size_t first, size_t second);

// The first kept address from `start` on whose object `suits`, and is reachable and so may be used.
template <class Predicate>
std::optional<size_t> ResolveKept(const World& world, size_t start, Predicate suits) {
  for (size_t step = 0; step < kKept; ++step) {
    const size_t index = (start + step) % kKept;
    const Id id = world.model.kept[index];
    if (id != kNull && suits(id) && world.model.IsReachable(id)) return index;
  }
  return std::nullopt;
}
Subject OpenKept(World& world, std::optional<size_t> index);

// Both lock a weak register, and give nothing for no register.
Value Read(World& world, std::optional<size_t> index);
Subject Open(World& world, std::optional<size_t> index);
Subject Open(World& world, const Value& value);

// The usual way to get an operand.
inline Value ReadSome(World& world, size_t start) { return Read(world, Resolve(world, start)); }
inline Subject OpenSome(World& world, size_t start) { return Open(world, Resolve(world, start)); }

void Assign(World& world, size_t index, const Value& value);
void SetLocal(World& world, size_t local, const Local& content, Address word, Id id);

// Checks a pointer that the public API gave against the model. Empty if they differ.
Value Confirm(World& world, Id expected, const Ptr& pointer, const char* source);

// Whether to try locking a weak pointer to `target`, and the check of what locking gave.
bool ShouldLock(World& world, Id target);
Value ConfirmLock(World& world, Id target, const Ptr& pointer);
// Whether it was right for a weak pointer to read null, or not to.
bool JudgeWeak(World& world, Id target, bool reads_null);

}  // namespace Models
