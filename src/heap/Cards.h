#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/Arena.h"

// Where the program has stored pointers to new objects: one byte for each 64 bytes of the arena,
// and one that sums up each chunk's. `bit` is an epoch's; see Epoch::CardBit.
namespace Memory::Internal::Cards {

inline std::uint8_t Read(const std::uint8_t& byte) {
  return __atomic_load_n(&byte, __ATOMIC_RELAXED);
}
inline bool IsDirty(Address address, std::uint8_t bit) {
  return (Read(Arena::CardOf(address)) & bit) != 0;
}

// Threads that race here all set the same bit.
inline void Dirty(Address address, std::uint8_t bit) {
  for (std::uint8_t* byte : {&Arena::CardOf(address), &Arena::CardSummaryOf(address)}) {
    const std::uint8_t before = Read(*byte);
    if ((before & bit) == 0) __atomic_store_n(byte, before | bit, __ATOMIC_RELAXED);
  }
}

// For a small pool that holds nothing yet, so that constructors stay on the inline path.
void DirtyAll(const Pool& pool, std::uint8_t bit);
// Makes a moved block's new place as dirty as its old one.
void Carry(Address from, Address to, std::size_t size, std::uint8_t bit);
void ClearChunk(Address chunk, std::uint8_t bits);
void Clear(const Pool& pool, std::uint8_t bits);

// The first of `owner`'s chunks from `from` on that has a dirty card, or zero.
Address NextDirtyChunk(Address from, const PoolManager& owner, std::uint8_t bit);
// Cleans a chunk, and visits the start and end of each run of cards that were dirty.
void Clean(Address chunk, std::uint8_t bit, Callback<Address, Address> visit);

}  // namespace Memory::Internal::Cards
