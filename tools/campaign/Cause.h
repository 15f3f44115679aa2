#pragma once

// Decides whether two minimised failures come from one bug.
//
// Symptoms alone cannot: one bug trips several oracles, and differently in each build, while one
// oracle catches many bugs. But all that is left in a minimal trace is needed for it to fail, so
// the trace, and the ways of moving under which it fails, say which part of the collector is at
// fault.

#include <string_view>

#include "models/program/Program.h"
#include "tools/campaign/Records.h"

namespace Campaign {

// All but the symptoms and the ways of moving, which only running it can give.
Cause CauseOf(const Models::Program& program);

// For an input that is not a trace: only its bytes and its symptoms tell it apart.
Cause CauseOfBytes(std::string_view input);

bool SameCause(const Cause& one, const Cause& other);

}  // namespace Campaign
