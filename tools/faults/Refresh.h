#pragma once

// Brings a patch up to date after the code that it changes has moved or been reworded.

#include <string>

#include "tools/copy/Tree.h"

namespace Faults {

// Gives the patch as it is if it applies. Otherwise finds each run of lines that it changes: the
// same words, or nearly, in any file. Throws std::runtime_error, naming the
// lines, if they are gone or it cannot tell which they are.
std::string Refreshed(const Copy::Tree& tree, const std::string& patch);

}  // namespace Faults
