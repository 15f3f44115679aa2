// The state and the oracles of one run.

#include "models/compiled/runtime/Run.h"

#include <unistd.h>

#include <atomic>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <ctime>

#include "models/compiled/runtime/Driver.h"

namespace Support {
namespace {

constexpr int kSites = 1 << 15;
constexpr long kMostObjects = 1 << 20;

constexpr int kSafePointsOfALine = 10;
constexpr int kMostSafePoints = 400;
constexpr int kGarbageCallsOfALine = 4;
constexpr std::size_t kMostGarbage = std::size_t{150} << 20;
// Where every step collects, garbage is needed only to overwrite what was freed.
constexpr std::size_t kGarbageUnderStress = std::size_t{80} << 10;
// A run stops collecting after this, so that one which reaches the driver's limit is a true hang.
constexpr std::clock_t kMostCollectingTime = CLOCKS_PER_SEC;

enum class Life : uint8_t { kUnborn, kUncounted, kAlive, kDead };

RunPlan plan;
std::size_t printed;
int picks[kSites];
int spent[kSites];
int safe_points[kSites];
int garbage_calls[kSites];
int all_safe_points;
std::size_t all_garbage;

long last_id;
std::atomic<Life> lives[kMostObjects];
int marks[kMostObjects];
int census;

// The first few calls, and then those whose number is a power of two.
bool IsDue(int& calls, int first) {
  ++calls;
  return calls <= first || (calls & (calls - 1)) == 0;
}

// Addresses that earlier calls left below the caller would hold their objects, and hide a fault.
[[gnu::noinline]] void ScrubStack() {
  char dead[16 << 10] = {};
  asm volatile("" : : "r"(dead) : "memory");
}

long Enter(Life life) {
  if (++last_id == kMostObjects) _exit(kTooLarge);
  lives[last_id] = life;
  return last_id;
}

std::atomic<Life>& LifeOf(long id) {
  if (id <= 0 || id >= kMostObjects || lives[id] == Life::kUnborn) {
    Fail("output", "an object has the number %ld, which no object was given", id);
  }
  return lives[id];
}

}  // namespace

bool turned_off[kMostStatements];

void RunProgram(void (*program)(), const RunPlan& given) {
  plan = given;
  program();
  if (plan.is_reference) plan.shared->printed = printed;
  if (printed != plan.shared->printed) {
    Fail("output", "it printed %zu values, and %zu with no collection", printed,
         plan.shared->printed);
  }
}

void Fail(const char* oracle, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(plan.shared->difference, sizeof plan.shared->difference, format, arguments);
  va_end(arguments);
  std::snprintf(plan.shared->oracle, sizeof plan.shared->oracle, "%s", oracle);
  _exit(1);
}

void Print(long value, int line) {
  if (plan.is_reference) {
    if (printed == kMostPrinted) _exit(kTooLarge);
    plan.shared->values[printed] = value;
  } else if (printed == plan.shared->printed) {
    Fail("output", "it printed more values than with no collection");
  } else if (const long expected = plan.shared->values[printed]; value != expected) {
    if (line == 0)
      Fail("output", "the census read %ld, and %ld with no collection", value, expected);
    Fail("output", "line %d printed %ld, and %ld with no collection", line, value, expected);
  }
  ++printed;
}

long Pick(long bound, int site) {
  uint64_t mixed =
      (plan.input << 48) + (static_cast<uint64_t>(site) << 24) + picks[site % kSites]++;
  for (int round = 0; round < 3; ++round) mixed = (mixed ^ (mixed >> 29)) * 0x9E3779B97F4A7C15;
  return static_cast<long>((mixed >> 20) % static_cast<uint64_t>(bound));
}

bool Spent(int limit, int line) { return spent[line % kSites]++ >= limit; }

bool Collects() { return !plan.is_reference; }

bool MayCollect(int line) {
  const bool allowed = Collects() && IsDue(safe_points[line % kSites], kSafePointsOfALine) &&
                       all_safe_points++ < kMostSafePoints && std::clock() < kMostCollectingTime;
  if (allowed) ScrubStack();
  return allowed;
}

std::size_t GarbageAllowed(std::size_t bytes, int line) {
  if (!Collects() || !IsDue(garbage_calls[line % kSites], kGarbageCallsOfALine)) return 0;
  if ((plan.always_collects || all_garbage > kMostGarbage) && bytes > kGarbageUnderStress) {
    bytes = kGarbageUnderStress;
  }
  all_garbage += bytes;
  return bytes;
}

long NewId() { return Enter(Life::kUncounted); }

long Born() { return Enter(Life::kAlive); }

void Died(long id) {
  if (LifeOf(id).exchange(Life::kDead) != Life::kAlive) {
    Fail("destructor", "the destructor of object %ld ran twice", id);
  }
}

void RequireAlive(long id) {
  if (LifeOf(id) == Life::kDead) {
    Fail("destructor", "object %ld is reachable, but its destructor has run", id);
  }
}

void BeginCensus() { ++census; }

bool Mark(long id) {
  RequireAlive(id);
  if (marks[id] == census) return false;
  marks[id] = census;
  return true;
}

void RequireUnmarkedDead() {
  for (long id = 1; id <= last_id; ++id) {
    if (lives[id] == Life::kAlive && marks[id] != census) {
      Fail("garbage", "object %ld is unreachable, but an exact collection did not destroy it", id);
    }
  }
}

void ReportWork(unsigned long cycles, unsigned long young_cycles, unsigned long moves) {
  plan.shared->cycles = cycles;
  plan.shared->young_cycles = young_cycles;
  plan.shared->moves = moves;
}

}  // namespace Support
