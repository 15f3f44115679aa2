#pragma once

#include <cstddef>

#include "reflection/TypeInfo.h"

namespace Memory::Reflection {

// How a type moves as a part of something that may move, such as an element of a Vector.
MoveRule GetRuleAsPart(const TypeInfo& type, void* instance);
// Its kind, remembered. `instance` is a constructed object of the type.
MoveKind MoveKindOf(const TypeInfo& type, void* instance);

// Moves `count` adjacent objects by `kind`. It runs no destructor: DestroyShells must follow.
void Relocate(const TypeInfo& type, MoveKind kind, void* to, void* from, std::size_t count);

// Destroys what the move constructors of library members, such as strings, left at `from`.
void DestroyShells(const TypeInfo& type, MoveKind kind, void* from, std::size_t count);

}  // namespace Memory::Reflection
