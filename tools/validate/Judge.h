#pragma once

// Decides what a failing program says about the change.

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "models/runner/Finding.h"
#include "tools/validate/Workshop.h"

namespace Validate {

// Names from models/harness/Costs.h.
using Waivers = std::set<std::string>;
std::string ToText(const Waivers& waivers);

struct Ruling {
  enum Kind : uint8_t {
    kUnsafe,
    kCost,   // It fails only the check that `cost` names.
    kOlder,  // The unchanged code fails in the same way.
  };

  Kind kind;
  Models::Finding finding;  // Minimised.
  std::string cost = {};
};

// Gives nothing if the program holds when it is replayed alone.
std::optional<Ruling> Judge(Workshop& workshop, const Models::Program& program,
                            const std::string& build, const Waivers& waivers);

}  // namespace Validate
