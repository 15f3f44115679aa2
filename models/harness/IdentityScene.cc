// The scene whose heaps are untuned, and so draw their identities from one supply.

#include <algorithm>
#include <functional>
#include <tuple>
#include <vector>

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Root = Memory::RootPtr<Bead>;

// Hashing gives an object its identity.
void AddIdentified(std::vector<Root>& roots, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    std::ignore = std::hash<Root>()(roots.emplace_back(Memory::MakePtr<Bead>()));
  }
}

}  // namespace

// No two objects are equivalent, though one heap uses up its share of identities beside another.
void PlayIdentity(World& world, size_t size, size_t /*scale*/) {
  constexpr size_t kMoreThanOneShare = 1100;
  const Memory::ScopedHeap outer;
  std::vector<Root> roots;
  AddIdentified(roots, 1);
  const Memory::ScopedHeap middle;
  AddIdentified(roots, size % 8 == 0 ? kMoreThanOneShare : size % 8);
  const Memory::ScopedHeap inner;
  AddIdentified(roots, 1 + size / 8 % 8);
  std::sort(roots.begin(), roots.end());
  const auto equivalent = [](const Root& left, const Root& right) { return !(left < right); };
  if (std::ranges::adjacent_find(roots, equivalent) != roots.end()) {
    world.Fail(Oracle::kGraph, "in untuned heaps, two objects have one identity");
  }
}

}  // namespace Models
