#include "models/harness/Harness.h"

#include <atomic>

#include "models/harness/Executor.h"

namespace Models {
namespace {

std::atomic<const Program*> running_program = nullptr;
std::atomic<size_t> running_operation = 0;

}  // namespace

Outcome RunProgram(const Program& program, const RunOptions& options) {
  size_t index = 0;
  running_operation.store(index, std::memory_order_relaxed);
  running_program.store(&program, std::memory_order_relaxed);
  const size_t slots = Memory::Inspector::ChunksInUse();
  Outcome outcome;
  {
    Executor executor(program.heap, options);
    for (const Operation& operation : program.operations) {
      executor.Execute(operation);
      running_operation.store(++index, std::memory_order_relaxed);
    }
    outcome = executor.Finish();
  }
  if (Memory::Inspector::ChunksInUse() != slots && !outcome.failure && !options.verifier_only) {
    outcome.failure = {Oracle::kAccounting, index, "the heap ended without returning its slots"};
  }
  running_program.store(nullptr, std::memory_order_relaxed);
  return outcome;
}

RunInProgress CurrentRun() { return {running_program.load(), running_operation.load()}; }

const char* BuildName() { return MEMORY_CHECKED ? "checked" : "unchecked"; }

}  // namespace Models
