#pragma once

// The part of a generated program's support that knows nothing of the collector. The driver runs a
// program once with no collection at all, which is the reference run, and then once for each stress
// mode. Each run is a new process.
//
// Only one thread runs generated code at a time. Destructors may run beside it.

#include <cstddef>

namespace Support {

// The reference run records the value. Every other run must print the same.
void Print(long value, int line = __builtin_LINE());

// Ends the run with a finding.
[[noreturn, gnu::format(printf, 2, 3)]] void Fail(const char* oracle, const char* format, ...);

// A number below `bound`. It depends only on the run's input, on `site` and on the earlier calls
// with that site, so removing one statement does not change the choices of the others.
long Pick(long bound, int site);

// True once this line has asked `limit` times. It bounds loops and recursion.
bool Spent(int limit, int line = __builtin_LINE());

// False in the reference run.
bool Collects();

// Whether to reach a safe point now. A line that asks often is refused more and more often.
bool MayCollect(int line = __builtin_LINE());

// How many of these bytes of garbage to make now. It is limited in the same way.
std::size_t GarbageAllowed(std::size_t bytes, int line);

// An object's number. The destructor of an object that called Born must call Died.
long NewId();
long Born();
void Died(long id);
// Fails if the object's destructor has run.
void RequireAlive(long id);

// A census marks each reachable object. Mark gives false for one that is already marked.
void BeginCensus();
bool Mark(long id);
// Fails if an object that called Born is neither marked nor destroyed.
void RequireUnmarkedDead();

// What the collector did in this run.
void ReportWork(unsigned long cycles, unsigned long young_cycles, unsigned long moves);

bool Register(const char* name, void (*program)());

// The reducer turns statements off without compiling again.
inline constexpr int kMostStatements = 1 << 16;
extern bool turned_off[kMostStatements];

}  // namespace Support
