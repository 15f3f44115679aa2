#pragma once

// Runs the collector, keeps the model's cycle in step with it, and applies the oracles after.

#include "models/harness/World.h"

namespace Models {

// A young cycle that has too many holders to trace keeps whatever was stored in a container.
void AllowForRememberedTargets(World& world);

void RunCollect(World& world, MoveChoice move, StackChoice stack);

// Each starts a cycle first if there is none.
void RunSteps(World& world, MoveChoice move, size_t units);
void RunUntil(World& world, MoveChoice move, Phase phase);

void StartYoungCycle(World& world);  // There must be no cycle under way.

// The public Step, which does what the pacer says is due.
void RunFrame(World& world, Budget budget);

// Safepoint, BlockingScope or FiberSwitch under a stress mode: a step that runs no destructor.
void RunUnderStress(World& world, void (*reach_safe_point)());

// Exact collections until destructors stop making objects, then the heap's end.
void RunToTheEnd(World& world);

}  // namespace Models
