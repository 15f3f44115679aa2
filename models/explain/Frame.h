#pragma once

#include <string>

#include "models/explain/Snapshot.h"

namespace Models {

// One line of JSON with what changed: "model", "real" and "blocks" map a key to its new value, or
// to null. Whole snapshots of a thousand objects at each of a thousand steps would not fit a page.
std::string FrameBetween(const Snapshot& before, const Snapshot& after);

}  // namespace Models
