// Operations that run or configure the collector.

#include <algorithm>

#include "models/harness/Handlers.h"
#include "models/harness/SafePoints.h"

namespace Models {

bool DoCollect(World& world, const Operands& operands) {
  RunCollect(world, As<MoveChoice>(operands[0]), As<StackChoice>(operands[1]));
  return true;
}

bool DoStart(World& world, const Operands& operands) {
  if (world.CurrentPhase() != Phase::kIdle) return false;
  RunSteps(world, As<MoveChoice>(operands[0]), 0);
  return true;
}

bool DoYoung(World& world, const Operands& operands) {
  if (world.Timeless() || world.CurrentPhase() != Phase::kIdle) return false;
  StartYoungCycle(world);
  if (operands[0] != 0 && !world.Failed()) RunUntil(world, MoveChoice::kNone, Phase::kIdle);
  return true;
}

bool DoStep(World& world, const Operands& operands) {
  RunSteps(world, MoveChoice::kSparse, std::max<uint64_t>(operands[0], 1));
  return true;
}

bool DoUntil(World& world, const Operands& operands) {
  RunUntil(world, As<MoveChoice>(operands[1]), As<Phase>(operands[0]));
  return true;
}

bool DoFrame(World& world, const Operands& operands) {
  RunFrame(world, As<Budget>(operands[0]));
  return true;
}

bool DoLimit(World& world, const Operands& operands) {
  if (world.Timeless()) return false;
  world.options.heap_limit = operands[0] != 0 ? operands[0] * world.tuning.pool_bytes : SIZE_MAX;
  world.collector.Configure(world.options);
  world.threads.ApplyStress(false);
  world.committed_ceiling =
      std::max(world.options.heap_limit, world.collector.GetStats().committed_bytes);
  return true;
}

bool DoFail(World& world, const Operands& operands) {
  if (world.Timeless()) return false;
  const auto how = As<Failing>(operands[1]);
  world.inspector.FailAllocation(how == Failing::kNever ? 0 : operands[0] + 1,
                                 how == Failing::kAlways);
  world.injecting_failures = how != Failing::kNever;
  return true;
}

bool DoStress(World& world, const Operands& operands) {
  if (world.Timeless()) return false;
  Memory::Stress& stress = world.options.stress;
  switch (As<Stress>(operands[0])) {
    case Stress::kOff:
      stress = {};
      break;
    case Stress::kMoveAll:
      stress.move_all = true;
      break;
    case Stress::kCollectAlways:
      stress.always_collect = true;
      break;
    case Stress::kSmallSteps:
      stress.smallest_steps = true;
      break;
    case Stress::kVerify:
      stress.verify = true;
      break;
  }
  world.collector.Configure(world.options);
  world.threads.ApplyStress(false);
  return true;
}

bool DoExternal(World& world, const Operands& operands) {
  const size_t before = world.collector.GetStats().external_bytes;
  const size_t bytes = operands[0] << 20;
  world.collector.ReportExternalBytes(static_cast<std::ptrdiff_t>(bytes));
  if (const size_t rise = world.collector.GetStats().external_bytes - before; rise != bytes) {
    world.Fail(Oracle::kAccounting, "external_bytes rose by {}, not {}", rise, bytes);
  }
  return true;
}

}  // namespace Models
