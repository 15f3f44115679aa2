#pragma once

// What it means for two findings to be the same failure.

#include <string>

#include "models/program/Program.h"

namespace Models {

// The kind of failure and its description, without whatever varies between programs that expose
// one bug, or between commits: numbers, addresses, registers, test types, paths and line numbers.
std::string SignatureOf(const Provenance& failure);

}  // namespace Models
