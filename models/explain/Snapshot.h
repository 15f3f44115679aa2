#pragma once

// The heap and the model at one moment, with no real address in either.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace Models {

// An object's number, or one of the negative keys below.
using NodeKey = int64_t;
inline constexpr NodeKey kNowhere = 0;      // A null pointer.
inline constexpr NodeKey kNoObject = -1;    // Memory that holds no object.
inline constexpr NodeKey kExtraRoots = -2;  // What `roots` makes.
constexpr NodeKey KeyOfRegister(size_t index) { return -3 - static_cast<NodeKey>(index); }

inline constexpr int64_t kStorageSlot = -1;  // From an object to its array or closure.

struct GraphEdge {
  int64_t slot = 0;
  NodeKey to = kNowhere;
  std::string_view note = {};  // "weak", "through a marker", or what lies where no object does.

  bool operator==(const GraphEdge&) const = default;
};

struct GraphNode {
  std::string_view name;   // A type's or a register's.
  std::string_view state;  // "root", "live", "pinned", "unreachable" or "dead".
  bool is_storage = false;
  std::vector<GraphEdge> edges = {};  // Null ones are left out.

  bool operator==(const GraphNode&) const = default;
};

struct WrongEdge {
  NodeKey from = kNowhere;
  GraphEdge real;
  NodeKey expected = kNowhere;
};

struct PoolBlock {
  size_t pool = 0;  // Numbered in order of appearance.
  size_t offset = 0;
  size_t bytes = 0;
  // "free", "live", "pinned", "moved" (here, by this step), "marker", "unreachable" or "dead".
  std::string_view state;
  NodeKey object = kNowhere;

  bool operator==(const PoolBlock&) const = default;
};

struct Snapshot {
  std::string_view phase;
  std::map<NodeKey, GraphNode> model;
  std::map<NodeKey, GraphNode> real;
  std::map<int64_t, PoolBlock> blocks;  // By any key that is the same from step to step.
  std::vector<WrongEdge> wrong;
};

}  // namespace Models
