#pragma once

// One function for each operation. Each takes the operands in the order of
// the table in Operations.cc, and returns whether it found something to act on.

#include "models/harness/World.h"

namespace Models {

using Handler = bool(World& world, const Operands& operands);

// GraphHandlers.cc
Handler DoNew, DoActor, DoStore, DoLoad, DoClear, DoInsert, DoErase, DoResize, DoTransfer, DoClone,
    DoWrite;
// PointerHandlers.cc
Handler DoCopy, DoDrop, DoCompare, DoCast, DoExpire;
// StackHandlers.cc
Handler DoPoint, DoBorrow, DoPut, DoTake, DoJunk;
// BulkHandlers.cc
Handler DoArray, DoFit, DoOversize, DoChain, DoFan, DoFill, DoRoots;
// CollectorHandlers.cc
Handler DoCollect, DoStart, DoYoung, DoStep, DoUntil, DoFrame, DoLimit, DoFail, DoStress,
    DoExternal;
// Census.cc
Handler DoCensus;
// Scene.cc
Handler DoNest, DoScene;
// ThreadHandlers.cc
Handler DoThread, DoJoin, DoLeave, DoBlock, DoWake, DoSafepoint, DoLate, DoMeanwhile, DoOutside,
    DoPark, DoResume;

// Runs an operation's handler on the calling thread.
void Perform(World& world, const Operation& operation);

// What the operands of `array` and `oversize` mean.
ObjectType ArrayType(uint64_t operand);
size_t OversizeLength(Overflow overflow, size_t element_size);

template <class Enum>
Enum As(uint64_t operand) {
  return static_cast<Enum>(operand);
}

}  // namespace Models
