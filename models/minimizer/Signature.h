#pragma once

// What it means for two findings to be the same failure.

#include <string>

#include "models/program/Program.h"

namespace Models {

// The kind of failure and its description, without whatever varies between programs that expose
// one bug, or between commits: numbers, addresses, registers, test types, paths and line numbers.
std::string SignatureOf(const Provenance& failure);

// Whether `seen` is the failure that a trace records. One that records only a kind matches any
// failure of that kind.
bool IsAsRecorded(const Provenance& recorded, const Provenance& seen);

}  // namespace Models
