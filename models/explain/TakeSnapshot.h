#pragma once

#include "models/explain/BlockMap.h"
#include "models/explain/Snapshot.h"

namespace Models {

// Reads past the barriers, so it changes nothing, and reads only blocks that the pools vouch for,
// so it survives most damage. `forced_update` says that the last operation was a Collect, after
// which only a local may name a marker.
Snapshot TakeSnapshot(World& world, BlockMap& blocks, bool forced_update);

}  // namespace Models
