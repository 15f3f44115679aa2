#pragma once

// Small graphs of two-field objects with a set of roots, and their enumeration.

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace Explore {

inline constexpr size_t kMaxObjects = 4;
inline constexpr size_t kFields = 2;
inline constexpr uint8_t kNowhere = kMaxObjects;

// One bit for each object.
using ObjectSet = unsigned;
constexpr bool Has(ObjectSet set, size_t object) { return (set >> object & 1) != 0; }

// Objects are numbered in the order in which they are allocated.
struct Graph {
  size_t size = 0;
  ObjectSet roots = 0;
  std::array<std::array<uint8_t, kFields>, kMaxObjects> targets = {};  // kNowhere for null.

  auto operator<=>(const Graph&) const = default;
};

struct Extent {
  size_t objects;
  // Graphs up to this size come in every order of allocation. Of the larger graphs that differ only
  // in that order, the least stands for all.
  size_t in_every_order;
  size_t edges = kMaxObjects * kFields;  // The most fields that are not null.
};

// Smaller graphs first, and always in the same sequence.
void ForEachGraph(Extent extent, const std::function<void(const Graph&)>& visit);

}  // namespace Explore
