#pragma once

#include <cstddef>
#include <cstdint>

#include "models/compiled/Tree.h"

namespace Compiled {

// A file of programs that keep the library's contract. With more programs, the same seed gives the
// same classes and the same first programs. No program chooses a feature that is `avoided`.
Node Generate(uint64_t seed, size_t programs, const Features& avoided = {});

}  // namespace Compiled
