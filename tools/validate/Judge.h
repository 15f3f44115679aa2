#pragma once

// Decides what a failing program says about the change.

#include <optional>
#include <set>
#include <string>

#include "models/runner/Finding.h"
#include "tools/validate/Workshop.h"

namespace Validate {

// Names from models/harness/Costs.h.
using Waivers = std::set<std::string>;
std::string ToText(const Waivers& waivers);
// A waiver in this process's environment would silently weaken every program that it starts.
void DropInheritedWaivers();

struct Ruling {
  Models::Finding finding;  // Minimised.
  bool older;               // The unchanged code fails in the same way.
  std::string cost = {};    // The check that it fails, if that is only one of cost.
};

// Gives nothing if the program holds when it is replayed alone.
std::optional<Ruling> Judge(Workshop& workshop, const Models::Program& program,
                            const std::string& build, const Waivers& waivers);

}  // namespace Validate
