#pragma once

// A loan is a local's reference into the memory of a standard container. It holds the container's
// owner, and lasts until the container's length changes or it is assigned to.

#include "models/harness/Registers.h"

namespace Models {

// Lets the oracles find the object while only a loan holds it. It may throw std::bad_alloc.
void FollowLender(World& world, const Subject& subject);

// Whether another thread or a fiber has one. The program must then leave the container as it is.
bool IsLentElsewhere(const World& world, Id owner);
bool IsLentHere(const World& world, Id owner);
bool HasAnyLoan(const World& world);

// These two act on the current thread's locals.
void EndLoans(World& world, Id owner);
// The two owners have exchanged their containers' memory.
void SwapLoans(World& world, Id one, Id other);

}  // namespace Models
