#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "reflection/TypeInfo.h"

namespace Memory {

class Listener;

struct CollectOptions {
  bool scan_stack = true;  // False promises that no local pointer is used afterwards.
  bool move_all = false;   // Move all that can move, not only what fills sparse pools.
};

// Modes that make a misuse show at once. MEMORY_STRESS in the environment turns them on too.
struct Stress {
  bool move_all = false;        // "move": every cycle moves all that can move.
  bool always_collect = false;  // "collect": a cycle is due at every safe point.
  bool smallest_steps = false;  // "step": a step with a budget does one unit of work.
  bool verify = false;          // "verify": verify the heap after every step and collection.
};

struct Options {
  std::size_t heap_limit = std::numeric_limits<std::size_t>::max();  // On committed_bytes.
  Stress stress = {};
  // Called in place of throwing std::bad_alloc where exceptions are off. Must not return.
  void (*out_of_memory)() = nullptr;
  Listener* listener = nullptr;
};

struct Stats {
  std::size_t live_objects = 0;     // Allocated and not yet swept.
  std::size_t live_bytes = 0;       // Their blocks, headers included.
  std::size_t committed_bytes = 0;  // Pools held from the OS.
  std::size_t external_bytes = 0;   // Owned outside the heap: as last measured, plus reported.
  std::uint64_t moved_objects = 0;
  std::uint64_t collections = 0;        // Finished cycles of any kind.
  std::uint64_t young_collections = 0;  // Those of them that looked only at new objects.
  std::uint64_t steps = 0;              // Steps that found work to do.
  std::uint64_t lengthened_steps = 0;   // Steps that passed their budget to keep memory bounded.
  std::uint64_t missed_steps = 0;       // Steps that gave up waiting for another thread.
  std::size_t threads = 0;              // Joined now.
  std::chrono::nanoseconds last_pause{};
  std::chrono::nanoseconds max_pause{};
  std::chrono::nanoseconds total_pause{};
};

struct TypeStats {
  const Reflection::TypeInfo* type = nullptr;  // The element's type, for arrays.
  bool is_array = false;
  std::size_t objects = 0;
  std::size_t bytes = 0;
  std::size_t large_objects = 0;   // Too large to move, whatever the rule.
  Reflection::MoveRule move_rule;  // How it moves, or why it stays put.
  // Its share of the free memory in pools that cannot be emptied, because their objects stay put.
  std::size_t stranded_bytes = 0;
};

struct VerifyResult {
  bool ok = true;
  std::string message;  // The first broken invariant.

  explicit operator bool() const { return ok; }
};

class ICollector {
 public:
  virtual void Collect(CollectOptions options = {}) = 0;
  virtual void Step(std::chrono::nanoseconds budget) = 0;
  virtual void Step() = 0;

  [[nodiscard]] virtual Stats GetStats() = 0;
  // These two walk the heap. They change nothing, but are safe points once other threads have
  // joined. The largest share of bytes comes first.
  [[nodiscard]] virtual std::vector<TypeStats> GetTypeStats() = 0;
  // Works in any phase.
  [[nodiscard]] virtual VerifyResult Verify() = 0;

  virtual void Configure(const Options& options) = 0;
  [[nodiscard]] virtual Options GetOptions() const = 0;
  // Memory that managed objects took (positive) or gave back (negative) out of reflection's sight.
  virtual void ReportExternalBytes(std::ptrdiff_t change) = 0;

 protected:
  ~ICollector() = default;
};

// This thread's collector. The default one is built on first use and never destroyed.
ICollector& GetCollector();

// A whole collection: one pause, unless other threads have joined.
inline void Collect(CollectOptions options = {}) { GetCollector().Collect(options); }

// The work that is due, for about `budget`; longer if collection is falling behind.
inline void Step(std::chrono::nanoseconds budget) { GetCollector().Step(budget); }

// All the work that is due.
inline void Step() { GetCollector().Step(); }

}  // namespace Memory
