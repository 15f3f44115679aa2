#pragma once

#include <cstddef>
#include <cstdint>

#include "memory/ThisThread.h"

namespace Memory::Internal {

enum class Mobility : std::uint8_t {
  kFixed,
  kMovable,
  kWithOwner,  // A Vector's storage, which moves only if the object that holds the Vector could.
};

// What the collector must do for a block besides marking it. Each implies those before it.
enum class Upkeep : std::uint8_t {
  kNone,
  kDestructor,
  kHolder,  // It keeps pointers in a container, so it is traced again when marking ends.
};

// Blocks of one space share pools, so that fixed ones never hold a movable pool open, and dead ones
// with no destructor are never visited.
struct Space {
  Mobility mobility;
  Upkeep upkeep;

  // Into ThreadState::regions.
  [[nodiscard]] constexpr std::size_t Index() const {
    return 1 + 3 * static_cast<std::size_t>(upkeep) + static_cast<std::size_t>(mobility);
  }
  [[nodiscard]] constexpr bool HasDestructors() const { return upkeep != Upkeep::kNone; }
  bool operator==(const Space&) const = default;
};

inline constexpr std::size_t kFirstSpaceWithDestructors =
    Space{Mobility::kFixed, Upkeep::kDestructor}.Index();
static_assert(Space{Mobility::kWithOwner, Upkeep::kHolder}.Index() + 1 == Detail::kSpaceCount);

}  // namespace Memory::Internal
