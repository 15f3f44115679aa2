#pragma once

// What a run of the test-bed covered, in a form that one process can hand to another.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace Models {

struct Tally {
  std::map<std::string, uint64_t> counts;  // Such as "programs" and "operations".
  std::map<std::string, bool> states;      // Each state of the collector: was it reached?

  [[nodiscard]] uint64_t Count(const std::string& name) const;
  Tally& operator+=(const Tally& other);
};

// The environment variable that names a file, to which each process appends its tally.
inline constexpr char kTallyVariable[] = "TESTBED_TALLY";

// Reading several tallies that were joined gives their sum.
std::string ToText(const Tally& tally);
Tally TallyFromText(std::string_view text);

}  // namespace Models
