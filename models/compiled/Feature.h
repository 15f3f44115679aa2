#pragma once

// The things that a program may or may not do. Each program uses a random subset, so that one
// common failure cannot hide the others. Those that remain in a reduced program name its group.

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace Compiled {

enum class Feature : uint8_t {
  kKeptThis,
  kKeptPointer,
  kKeptRoot,
  kMemberLoop,
  kBorrow,
  kOffsetLoop,
  kAlgorithm,
  kPointerStore,
  kTransfer,
  kLocal,
  kFunction,
  kWeak,
  kException,
  kThread,
  kDestructor,
};

inline constexpr auto kFeatureNames = std::to_array<std::string_view>(
    {"kept-this", "kept-pointer", "kept-root", "member-loop", "borrow", "offset-loop", "algorithm",
     "pointer-store", "transfer", "local", "function", "weak", "exception", "thread", "destructor"});

using Features = std::bitset<kFeatureNames.size()>;

inline Features Only(Feature feature) { return Features().set(static_cast<size_t>(feature)); }

}  // namespace Compiled
