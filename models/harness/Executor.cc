#include "models/harness/Executor.h"

#include <new>
#include <vector>

#include "models/harness/Handlers.h"
#include "models/harness/HeapChecks.h"
#include "models/harness/SafePoints.h"

namespace Models {
namespace {

// Indexed by Opcode.
constexpr Handler* kHandlers[] = {
    DoNew,       DoStore,   DoLoad,  DoClear,  DoCopy,     DoDrop,   DoCollect,   DoStart,
    DoStep,      DoUntil,   DoFrame, DoInsert, DoErase,    DoResize, DoTransfer,  DoClone,
    DoPoint,     DoBorrow,  DoPut,   DoTake,   DoJunk,     DoWrite,  DoCompare,   DoCast,
    DoExpire,    DoActor,   DoArray, DoFit,    DoOversize, DoChain,  DoFan,       DoFill,
    DoRoots,     DoLimit,   DoFail,  DoStress, DoExternal, DoCensus, DoNest,      DoScene,
    DoYoung,     DoThread,  DoJoin,  DoLeave,  DoBlock,    DoWake,   DoSafepoint, DoLate,
    DoMeanwhile, DoOutside, DoPark,  DoResume, DoKeep,     DoPeek,   DoPoke,      DoHand,
    DoTrade,     DoLend,    DoSteal, DoWill,   DoJump,     DoAbroad,
};
static_assert(std::size(kHandlers) == kOpcodes);

Buffers& TheBuffers() {
  static Buffers buffers;
  return buffers;
}

// Ending a damaged heap could crash and hide the failure. It stays reachable, so it is no leak.
void Abandon(std::unique_ptr<World> world) {
  static auto* abandoned = new std::vector<std::unique_ptr<World>>();
  world->threads.Abandon();
  abandoned->push_back(std::move(world));
}

}  // namespace

Executor::Executor(const Operands& heap_settings, const RunOptions& options)
    : world_(std::make_unique<World>(heap_settings, options, TheBuffers())), lifetimes_(*world_) {
  Observer::current = &lifetimes_;
}

Executor::~Executor() {
  if (world_->heap) Abandon(std::move(world_));
  Observer::current = nullptr;
}

void Executor::Execute(const Operation& operation) {
  World& world = *world_;
  if (world.Failed()) return;
  world.threads.InUse() ? world.threads.Dispatch(operation) : Perform(world, operation);
  ++world.operation;
}

void Perform(World& world, const Operation& operation) {
  world.Note(OperationState(operation.code, world.CurrentPhase()));
  world.requested_bytes = 0;
  const uint64_t injected_failures = world.inspector.FailedAllocations();
  bool effective = true;
  try {
    effective = kHandlers[static_cast<size_t>(operation.code)](world, operation.operands);
  } catch (const std::bad_alloc&) {
    if (world.in_safe_point) world.Fail(Oracle::kProgress, "a collection ran out of memory");
    CheckRefusal(world, injected_failures);
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the program asked for it.
  }
  world.records_until_throw = 0;
  world.escape = nullptr;
  ++world.outcome.coverage.operations;
  if (effective) ++world.outcome.coverage.effective_operations;
}

Outcome Executor::Finish() {
  world_->threads.End();
  RunToTheEnd(*world_);
  return world_->outcome;
}

}  // namespace Models
