// Operations that say which thread does what. They run on t0, which hands the work on.

#include <algorithm>

#include "models/harness/Handlers.h"
#include "models/harness/Registers.h"

namespace Models {
namespace {

using Standing = Threads::Place;

// Under another way of moving a program has one thread, since errands depend on the phases.
bool UseThreads(World& world) {
  if (!world.Timeless()) world.threads.Begin();
  return world.threads.InUse();
}

// The first from `start` on, wrapping round.
template <class Predicate>
std::optional<size_t> First(size_t start, size_t count, Predicate suits) {
  for (size_t step = 0; step < count; ++step) {
    if (suits((start + step) % count)) return (start + step) % count;
  }
  return std::nullopt;
}

// Does it with the first thread or fiber that can.
bool Try(World& world, bool (Threads::*act)(size_t), size_t start, size_t count = kThreads) {
  return UseThreads(world) &&
         First(start, count, [&](size_t index) { return (world.threads.*act)(index); });
}

// The first running thread does the work that a stress mode adds to the safe point, and then `act`.
bool ReachSafePoint(World& world, size_t start, void (*reach)(), bool (Threads::*act)(size_t)) {
  if (!UseThreads(world)) return false;
  const auto thread = First(
      start, kThreads, [&](size_t t) { return world.threads.PlaceOf(t) == Standing::kRunning; });
  if (!thread) return false;
  world.threads.WorkUnderStress(*thread, reach);
  return world.Failed() || (world.threads.*act)(*thread);
}

bool MakeRunning(World& world, size_t start, Standing from) {
  if (!UseThreads(world)) return false;
  const auto thread =
      First(start, kThreads, [&](size_t t) { return world.threads.PlaceOf(t) == from; });
  return thread && world.threads.MakeRunning(*thread);
}

}  // namespace

bool DoThread(World& world, const Operands& operands) {
  return UseThreads(world) && world.threads.MakeCurrent(operands[0]);
}

bool DoJoin(World& world, const Operands& operands) {
  return MakeRunning(world, operands[0], Standing::kOutside);
}

bool DoWake(World& world, const Operands& operands) {
  return MakeRunning(world, operands[0], Standing::kBlocked);
}

bool DoLeave(World& world, const Operands& operands) {
  return Try(world, &Threads::Leave, operands[0]);
}

bool DoBlock(World& world, const Operands& operands) {
  return ReachSafePoint(
      world, operands[0], [] { const Memory::BlockingScope moment; }, &Threads::Block);
}

bool DoSafepoint(World& world, const Operands& operands) {
  return ReachSafePoint(world, operands[0], Memory::Safepoint, &Threads::Poll);
}

bool DoPark(World& world, const Operands& operands) {
  return Try(world, &Threads::Park, operands[0], kFibers);
}

bool DoResume(World& world, const Operands& operands) {
  return Try(world, &Threads::Resume, operands[0], kFibers);
}

bool DoLate(World& world, const Operands& operands) {
  if (!UseThreads(world)) return false;
  world.threads.MakeLate(operands[0], std::max<uint64_t>(operands[1], 1));
  return true;
}

bool DoMeanwhile(World& world, const Operands& operands) {
  if (!UseThreads(world)) return false;
  world.threads.Send({.thread = operands[0],
                      .room = operands[1],
                      .chances_to_skip = operands[2],
                      .in_destructor = operands[3] != 0,
                      .afterwards = As<Afterwards>(operands[4])});
  return true;
}

// Such a thread may copy and drop a root, pin or weak pointer, but not read through one.
bool DoOutside(World& world, const Operands& operands) {
  if (!UseThreads(world)) return false;
  const auto thread = First(operands[0], kThreads, [&](size_t index) {
    return world.threads.PlaceOf(index) != Standing::kRunning;
  });
  const size_t to = operands[1];
  const auto from = First(operands[2], kRegisters, [&](size_t index) {
    return KindOfRegister(index) == KindOfRegister(to) && world.model.registers[index] != kNull;
  });
  if (!thread || !from || KindOfRegister(to) == RegisterKind::kLocal) return false;
  world.threads.RunOutside(*thread, operands[3] != 0 ? Operation{Opcode::kDrop, {to}}
                                                     : Operation{Opcode::kCopy, {to, *from}});
  return true;
}

}  // namespace Models
