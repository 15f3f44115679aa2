#pragma once

// The things that a program may or may not do. Each program uses a random subset, so that one
// common failure cannot hide the others.

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace Compiled {

// From the most telling to the least: a reduced program is grouped by the first that it still has.
enum class Feature : uint8_t {
  kDestructor,
  kKeptThis,
  kKeptPointer,
  kKeptRoot,
  kFunction,
  kWeak,
  kBorrow,
  kMemberLoop,
  kOffsetLoop,
  kAlgorithm,
  kThread,
  kException,
  kLocal,
  // These two say what is done, where the others say how its place is reached.
  kTransfer,
  kPointerStore,
};

inline constexpr auto kFeatureNames = std::to_array<std::string_view>(
    {"destructor", "kept-this", "kept-pointer", "kept-root", "function", "weak", "borrow",
     "member-loop", "offset-loop", "algorithm", "thread", "exception", "local", "transfer",
     "pointer-store"});

using Features = std::bitset<kFeatureNames.size()>;

inline Features Only(Feature feature) { return Features().set(static_cast<size_t>(feature)); }

}  // namespace Compiled
