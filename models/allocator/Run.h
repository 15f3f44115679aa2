#pragma once

#include <string>

#include "allocator/GuardedHeap.h"
#include "models/allocator/Checker.h"
#include "models/allocator/Program.h"

namespace AllocatorModel {

// Runs a program on the allocator and on the model, up to the first difference. `heap` is new.
// One run at a time: it takes over the allocation hook.
Checker Run(const Program& program, Memory::AllocatorDetail::GuardedHeap& heap);
Checker Run(const Program& program);

// The line `ASSERTION FAILED: <check>`, the difference, and the operations.
std::string Describe(const Failure& failure, const Program& program);

}  // namespace AllocatorModel
