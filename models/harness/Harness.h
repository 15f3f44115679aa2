#pragma once

// Runs a program on the collector and on the reference model, and compares them.

#include <cstddef>
#include <cstdint>

#include "models/harness/Outcome.h"
#include "models/program/Program.h"

namespace Models {

struct RunOptions {
  Moving moving = Moving::kAsWritten;
  // Only the heap verifier may object, as in a stress test that has no model. For comparisons.
  bool verifier_only = false;
};

// Runs a valid program in a fresh heap, then an exact collection, then the heap's end. One program
// runs at a time in a process. After a failure the heap is abandoned, since it cannot be trusted.
Outcome RunProgram(const Program& program, const RunOptions& options = {});

struct RunInProgress {
  const Program* program = nullptr;  // Null outside RunProgram.
  size_t operation = 0;              // As in Failure.
};

// For a crash handler; safe to call from a signal handler.
RunInProgress CurrentRun();

// "checked" or "unchecked": the build of the library that this harness runs.
const char* BuildName();

}  // namespace Models
