#pragma once

#include <cstdint>

#include "models/generator/Random.h"

namespace Fuzz {

// A constant that traced code has compared with, or a word from libFuzzer's dictionary. Zero if
// none turns up.
uint64_t DrawSeenConstant(Models::Random& random);

}  // namespace Fuzz
