#pragma once

#include <string>

#include "models/runner/Finding.h"

namespace Models {

// One C++ file, with its own `main`, that does what the program does up to the failing operation
// and then expects what the model does. It needs the library and nothing of the test-bed.
//
// This runs the operations before the failing one, on the collector that is linked in.
std::string WriteCppTest(const Finding& finding);

}  // namespace Models
