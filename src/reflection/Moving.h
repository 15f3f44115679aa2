#pragma once

#include <cstddef>

#include "reflection/TypeInfo.h"

namespace Memory::Reflection {

// TypeInfo::GetMoveRule, remembered. `instance` is a constructed object of the type.
MoveKind MoveKindOf(const TypeInfo& type, void* instance);

// Moves `count` adjacent objects by `kind`. It runs no destructor: DestroyShells must follow.
void Relocate(const TypeInfo& type, MoveKind kind, void* to, void* from, std::size_t count);

// Destroys what move constructors left at `from`.
void DestroyShells(const TypeInfo& type, MoveKind kind, void* from, std::size_t count);

}  // namespace Memory::Reflection
