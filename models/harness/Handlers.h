#pragma once

// One function for each operation. Each takes the operands in the order of
// the table in Operations.cc, and returns whether it found something to act on.

#include "models/harness/World.h"

namespace Models {

using Handler = bool(World& world, const Operands& operands);

// GraphHandlers.cc
Handler DoNew, DoActor, DoStore, DoLoad, DoClear, DoInsert, DoErase, DoResize, DoTransfer, DoClone,
    DoWrite, DoSteal, DoWill, DoJump;
// PointerHandlers.cc
Handler DoCopy, DoDrop, DoCompare, DoCast, DoExpire;
// StackHandlers.cc
Handler DoPoint, DoBorrow, DoLend, DoPut, DoTake, DoJunk;
// RawHandlers.cc
Handler DoKeep, DoPeek, DoPoke, DoHand, DoTrade;
// BulkHandlers.cc
Handler DoArray, DoFit, DoOversize, DoChain, DoFan, DoFill, DoRoots;
// CollectorHandlers.cc
Handler DoCollect, DoStart, DoYoung, DoStep, DoUntil, DoFrame, DoLimit, DoFail, DoStress,
    DoExternal;
// Census.cc
Handler DoCensus;
// Scene.cc
Handler DoNest, DoAbroad, DoScene;
// ThreadHandlers.cc
Handler DoThread, DoJoin, DoLeave, DoBlock, DoWake, DoSafepoint, DoLate, DoMeanwhile, DoOutside,
    DoPark, DoResume;

// Runs an operation's handler on the calling thread.
void Perform(World& world, const Operation& operation);

// What some operations act on, for those who must know before they run.
using TwoEnds = std::pair<std::optional<size_t>, std::optional<size_t>>;
std::optional<size_t> ResolveSettled(const World& world, size_t start);
std::optional<size_t> ResolveForPoke(World& world, size_t start, Poke how);
// A kept address, and another one or a register, that name distinct objects of one type.
TwoEnds ResolveEnds(const World& world, const Operands& operands, bool both_kept);
std::optional<size_t> ResolveLender(World& world, size_t start);
std::optional<size_t> ResolveForSteal(World& world, size_t start);
std::optional<size_t> ResolveTestator(const World& world, size_t start);
// The Vector's owner, and the source. For a handover the source is an owner of the same type.
TwoEnds ResolveAbroad(const World& world, const Operands& operands);

// What the operands of `array` and `oversize` mean.
ObjectType ArrayType(uint64_t operand);
size_t OversizeLength(Overflow overflow, size_t element_size);

template <class Enum>
Enum As(uint64_t operand) {
  return static_cast<Enum>(operand);
}

}  // namespace Models
