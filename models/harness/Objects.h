#pragma once

// Makes objects and changes their slots, on the real side and in the model together.

#include "models/harness/Registers.h"

namespace Models {

// Enters a real object that has just been made into the model.
Id Enrol(World& world, Entity& entity, ObjectType type);

// An array type comes with no array; NewObject gives it a short one.
Value NewBareObject(World& world, ObjectType type);
Value NewObject(World& world, ObjectType type);

inline Shape ShapeOf(const World& world, Id id) { return RulesOf(world.model[id].type).shape; }
inline bool Grows(Shape shape) { return shape == Shape::kSequence || shape == Shape::kVector; }
inline bool HasSlots(World& world, Id id) { return !world.model.SlotsOf(id).empty(); }
bool CanStore(World& world, Id id);
void NoteStored(World& world, Id holder, Id value);

// A slot's number wraps round. Storing into an empty sequence appends.
Value LoadSlot(World& world, const Subject& subject, size_t slot);
void StoreSlot(World& world, const Subject& subject, size_t slot, const Value& value);
void InsertSlot(World& world, const Subject& subject, size_t slot, const Value& value);
void EraseSlot(World& world, const Subject& subject, size_t slot);
void Resize(World& world, const Subject& subject, size_t length, Resizing how);
// The two are distinct objects of one type.
void Transfer(World& world, const Subject& to, const Subject& from, Handover how);

}  // namespace Models
