#pragma once

// Decides whether two minimised failures come from one bug.
//
// Symptoms alone cannot: one bug trips several oracles, and differently in each build, while one
// oracle catches many bugs. But all that is left in a minimal trace is needed for it to fail, so it
// says which features of the library the bug depends on.

#include <string>
#include <string_view>

#include "models/program/Program.h"
#include "tools/campaign/Records.h"

namespace Campaign {

// Its `features` are what only some programs use: types, kinds of pointer and rarer operations.
// Its `basics` are what nearly all do: the other operations, and the heap's settings.
Cause CauseOf(const Models::Program& program);

// For an input that is not a trace: only its bytes and its symptoms tell it apart.
Cause CauseOfBytes(std::string_view input);

bool SameCause(const Cause& one, const Cause& other);

}  // namespace Campaign
