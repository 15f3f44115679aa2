#pragma once

// The ways to run a program. On any failure these report a finding and end the process.

#include "models/harness/Harness.h"
#include "models/runner/Tally.h"

namespace Models {

Outcome RunOrDie(const Program& program, Moving moving = Moving::kAsWritten);

// The same program gives the same result twice.
void RunTwiceOrDie(const Program& program);

// One-cycle, two-cycle and no moving all end with the same graph.
void RunUnderEachMovingOrDie(const Program& program);

// All of the above: what replaying means, so that a trace need not say which of them found it.
void RunEveryWayOrDie(const Program& program);

// Of this process's runs, with its processor time as "microseconds".
Tally TallySoFar();

// Appends that to the file that kTallyVariable names, if it is set.
void PublishTally();

}  // namespace Models
