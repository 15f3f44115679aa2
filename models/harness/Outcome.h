#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace Models {

// The last three must give one program the same digest. To make that so they skip whatever rightly
// depends on when the collector runs: locking an unreachable object, what destructors and move
// constructors store, and running out of memory.
enum class Moving : uint8_t {
  kAsWritten,
  kOneCycle,  // Every safe point is a Collect that moves everything.
  kTwoCycle,  // Every cycle is made of steps, and moves everything.
  kNever,     // Every cycle is made of steps, and moves nothing.
};

enum class Oracle : uint8_t {
  kGraph,
  kLiveness,
  kLifetime,
  kDangling,
  kSignature,
  kStructure,
  kAccounting,
  kProgress,
};
inline constexpr std::string_view kOracleNames[] = {"graph",      "liveness",  "lifetime",
                                                    "dangling",   "signature", "structure",
                                                    "accounting", "progress"};

constexpr std::string_view NameOf(Oracle oracle) {
  return kOracleNames[static_cast<size_t>(oracle)];
}

struct Failure {
  Oracle oracle = Oracle::kGraph;
  // An index into Program::operations, or their number for the final collection and the heap's end.
  size_t operation = 0;
  std::string difference;  // One line, with no address in it, so the same on every run.
};

// Named states of the collector. Bits from StateCount() on are never set.
inline constexpr size_t kMaxStates = 1024;
using States = std::bitset<kMaxStates>;
size_t StateCount();
std::string StateName(size_t state);  // Such as "store during mark".

struct Coverage {
  uint64_t operations = 0;
  uint64_t effective_operations = 0;  // Those that found something to act on.
  uint64_t collections = 0;           // Whole cycles, of either kind.
  uint64_t steps = 0;
  uint64_t objects_created = 0;
  uint64_t objects_moved = 0;
  States states;

  Coverage& operator+=(const Coverage& other);
};

struct Outcome {
  std::optional<Failure> failure;  // The first; the program stops there.
  Coverage coverage;
  // Of the real graph after the final collection: shape, types and payloads, but no addresses.
  uint64_t digest = 0;
};

}  // namespace Models
