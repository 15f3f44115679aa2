#pragma once

// Runs a program one operation at a time, for tools and tests that look in between.

#include <memory>

#include "models/harness/Lifetimes.h"
#include "models/harness/World.h"

namespace Models {

// Only one may exist at a time.
class Executor {
 public:
  explicit Executor(const Operands& heap_settings, const RunOptions& options = {});
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  // Does nothing after a failure.
  void Execute(const Operation& operation);
  // The final collection and the heap's end.
  Outcome Finish();

  World& GetWorld() { return *world_; }

 private:
  std::unique_ptr<World> world_;
  Lifetimes lifetimes_;
};

}  // namespace Models
