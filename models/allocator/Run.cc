#include "models/allocator/Run.h"

#include "models/allocator/GuardHarness.h"
#include "models/allocator/ObjectHarness.h"

namespace AllocatorModel {

Checker Run(const Program& program, Memory::AllocatorDetail::GuardedHeap& heap) {
  Checker checker;
  ObjectHarness objects(checker);
  GuardHarness guards(heap, checker);
  for (; checker.operation < program.size() && !checker.failure; ++checker.operation) {
    const Operation& op = program[checker.operation];
    if (op.opcode == Opcode::kCreate || op.opcode == Opcode::kDestroy ||
        op.opcode == Opcode::kToggleHook) {
      objects.Apply(op);
    } else {
      guards.Apply(op);
    }
  }
  objects.Finish();
  // After a difference, the model may name memory that the heap has given back.
  if (!checker.failure) guards.Finish();
  return checker;
}

Checker Run(const Program& program) {
  Memory::AllocatorDetail::GuardedHeap heap;
  return Run(program, heap);
}

std::string Describe(const Failure& failure, const Program& program) {
  const std::string when = failure.operation < program.size()
                               ? fmt::format("At operation {}", failure.operation)
                               : "At the end";
  return fmt::format("ASSERTION FAILED: {}\n{}: {}.\n{}", failure.check, when, failure.difference,
                     ToText(program));
}

}  // namespace AllocatorModel
