#pragma once

#include <cstddef>

namespace Memory::Internal {

struct PoolSettings {
  std::size_t pool_bytes;
  bool quarantine;  // Never reuse a gap, and reuse a pool as late as possible.
  bool keep_pages;  // Skip the system call that returns a pool's pages.
  // For tests. What an earlier heap left in a chunk could make a fault show in one run and not in
  // the next, so each pool from the arena then starts with the same junk.
  bool starts_with_junk;
  bool traps_old_places;  // Make a pool that moving has emptied unreadable for a while.
};

}  // namespace Memory::Internal
