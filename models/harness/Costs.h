#pragma once

// The few checks that a safe collector can fail by being slower or larger. `validate` waives one
// that a change fails, so that the program goes on to meet every other check.

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace Models {

enum class Cost : uint8_t {
  kMoving,     // move=all moves whatever can move.
  kFootprint,  // The live size bounds the memory that is held.
  kSteps,      // A step stops when its budget is spent.
  kMarkers,    // What a step moves leaves a marker, even if the cycle ends in that step.
};
inline constexpr std::string_view kCostNames[] = {"moving", "footprint", "steps", "markers"};

// The environment variable that lists the names of the waived checks.
inline constexpr char kWaiverVariable[] = "TESTBED_WAIVE";

inline bool IsWaived(Cost cost) {
  const char* const names = std::getenv(kWaiverVariable);
  return names != nullptr && std::string_view(names).find(kCostNames[static_cast<size_t>(cost)]) !=
                                 std::string_view::npos;
}

}  // namespace Models
