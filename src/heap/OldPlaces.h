#pragma once

#include <cstdint>

#include "heap/Pool.h"

// The checked build's watch on the places that objects have moved from. Any use of one shows that a
// class was wrongly declared MEMORY_MOVABLE.
namespace Memory::Internal {

// Ends all use of a stub's payload, and fills it with a pattern that names the type.
void VacateOldPlace(const Accessor& stub, std::uint16_t type_index);
// Stops the program if anything has been written over the pattern in one of the pool's stubs.
void CheckOldPlaces(const Pool& pool);
// The same if `word` was read from such a pattern.
void CheckNotFromOldPlace(Word word);

// From now on any access to the emptied pool stops the program. False if the OS refuses.
[[nodiscard]] bool TrapOldPlaces(Pool& pool);
[[nodiscard]] bool EndTrap(const Pool& pool);

// `use` completes "its old place was".
[[noreturn]] void ReportOldPlace(std::uint16_t type_index, std::string_view use);

}  // namespace Memory::Internal
