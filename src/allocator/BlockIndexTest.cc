#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "allocator/BlockIndex.h"

namespace Memory::AllocatorDetail {
namespace {

using Entry = BlockIndex::Entry;

// The index reads no block, so these need no memory behind them.
std::byte* At(std::uintptr_t address) { return reinterpret_cast<std::byte*>(address); }
std::uintptr_t StartOf(const Entry& entry) { return reinterpret_cast<std::uintptr_t>(entry.start); }

// Sizes at and around each power of two, two bytes or more apart, in a random order.
std::vector<Entry> BlocksOfEverySize(std::mt19937_64& random) {
  std::vector<Entry> entries;
  std::uintptr_t next = 1;
  for (int count = 0; count < 5000; ++count) {
    const std::size_t size = (std::size_t{1} << (random() % 45)) + random() % 3 - 1;
    entries.push_back({At(next), size});
    next += size + 2 + random() % 300;
  }
  std::ranges::shuffle(entries, random);
  return entries;
}

TEST(BlockIndex, FindsTheHolderOfEachAddressUntilItIsErased) {
  std::mt19937_64 random(1);
  std::vector<Entry> entries = BlocksOfEverySize(random);
  BlockIndex index;
  for (Entry& entry : entries) index.Insert(entry);
  for (std::size_t at = 0; at < entries.size(); at += 2) index.Erase(entries[at]);

  for (std::size_t at = 0; at < entries.size(); ++at) {
    const Entry& entry = entries[at];
    for (const std::size_t offset : {std::size_t{0}, random() % (entry.size + 1), entry.size}) {
      ASSERT_EQ(index.FindHolder(At(StartOf(entry) + offset)), at % 2 == 0 ? nullptr : &entry)
          << offset << " in " << entry.size;
    }
    ASSERT_EQ(index.FindHolder(At(StartOf(entry) - 1)), nullptr);
    ASSERT_EQ(index.FindHolder(At(StartOf(entry) + entry.size + 1)), nullptr);
  }
  EXPECT_EQ(index.FindHolder(At(UINTPTR_MAX)), nullptr);
}

TEST(BlockIndex, VisitsEachEntryOnce) {
  std::mt19937_64 random(2);
  std::vector<Entry> entries = BlocksOfEverySize(random);
  BlockIndex index;
  for (Entry& entry : entries) index.Insert(entry);
  std::vector<int> visits(entries.size());
  index.ForEach([&](const Entry& entry) { ++visits.at(&entry - entries.data()); });
  EXPECT_EQ(visits, std::vector<int>(entries.size(), 1));
}

}  // namespace
}  // namespace Memory::AllocatorDetail
