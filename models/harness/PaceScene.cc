// The scene about how much a step does, and what makes a cycle due.

#include <array>
#include <chrono>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <tuple>
#include <vector>

#include "models/harness/Costs.h"
#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::MakePtr;
using Memory::MovePolicy;
using Memory::RootPtr;

struct Impatient {
  Impatient() { Memory::Collect(); }
};

// Its elements are null, so the units are the array's own.
void MarkLargeArray(Scene& scene) {
  constexpr size_t kLength = 4096;
  constexpr size_t kMostInOneUnit = 128;
  const RootPtr array = Memory::MakeArray<Memory::ObjectPtr<Bead>>(kLength);
  scene.inspector.StartCycle(MovePolicy::kNone);
  size_t units = 0;
  for (; scene.inspector.GetPhase() != Memory::Phase::kIdle; ++units) scene.inspector.StepWork(1);
  scene.Require(units >= kLength / kMostInOneUnit || IsWaived(Cost::kSteps), Oracle::kProgress,
                "a large array was marked in one piece");
}

// Each budget has run out by the first reading of the clock, so the steps are the same every time.
void StepWithNoTime(Scene& scene, size_t size) {
  constexpr size_t kMostUnits = 1024;
  MarkLargeArray(scene);
  RootPtr<Bead> head;
  for (size_t i = 0; i < kMostUnits * 3 / 2; ++i) {
    const Memory::ObjectPtr<Bead> bead = MakePtr<Bead>(i);
    bead->next = head;
    head = bead;
  }
  const std::chrono::nanoseconds budget(static_cast<int>(size % 3) - 1);
  scene.inspector.StartCycle(size % 2 == 0 ? MovePolicy::kNone : MovePolicy::kAll);
  while (scene.inspector.GetPhase() != Memory::Phase::kIdle) {
    const Memory::Phase phase = scene.inspector.GetPhase();
    const uint64_t before = scene.inspector.WorkDone();
    Memory::Step(budget);
    const uint64_t done = scene.inspector.WorkDone() - before;
    scene.Require(done != 0 || scene.inspector.GetPhase() != phase, Oracle::kProgress,
                  "a step with no time did nothing");
    scene.Require(done <= kMostUnits || IsWaived(Cost::kSteps), Oracle::kProgress,
                  "a step with no time ran on");
  }
}

// The first step finds nothing due, which lets later ones take their shortest path.
void RequireDueAfter(Scene& scene, void (*cause)(Scene&), const char* difference) {
  std::ignore = MakePtr<Bead>();
  Memory::Step();
  cause(scene);
  scene.RequireThrift(scene.StepFindsWork(), Oracle::kProgress, difference);
  scene.RequireThrift(scene.Stats().live_objects == 0, Oracle::kProgress, difference);
}

void PutOffCollect(Scene& scene, size_t /*size*/) {
  RequireDueAfter(
      scene, [](Scene& /*scene*/) { std::ignore = MakePtr<Impatient>(); },
      "a Collect that was put off never happened");
}

void RefuseAllocation(Scene& scene, size_t /*size*/) {
  const auto refuse = [](Scene& starved) {
    starved.inspector.FailAllocation(1, false);
    try {
      std::ignore = Memory::MakeArray<char>(starved.pool_bytes);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it was asked for.
    }
  };
  RequireDueAfter(scene, refuse, "no collection followed a refused allocation");
}

// Each array outlives one cycle, so no young cycle can free it.
void AgeGarbage(Scene& scene, size_t /*size*/) {
  constexpr size_t kBytesThatMakeACycleDue = size_t{4} << 20;
  constexpr size_t kFrames = 4;
  const RootPtr latest = MakePtr<Memory::Vector<char>>();
  for (size_t frame = 0; frame < kFrames; ++frame) {
    *latest = {};
    latest->reserve(kBytesThatMakeACycleDue);
    Memory::Step();
  }
  scene.RequireThrift(scene.Stats().live_bytes < kFrames * kBytesThatMakeACycleDue,
                      Oracle::kProgress, "a busy program's old garbage was never collected");
}

using Kibibyte = std::array<char, 1024>;

template <class Container>
struct Owner {
  Container contents;
  MEMORY_REFLECT(Owner, contents);
};

// A container's own overhead is only estimated.
template <class Container>
void RequireCounted(Scene& scene, Container contents, size_t bytes) {
  RootPtr owner = MakePtr<Owner<Container>>(Owner<Container>{std::move(contents)});
  scene.Collect();
  const size_t counted = scene.Stats().external_bytes;
  scene.Require(counted >= bytes && counted < 2 * bytes, Oracle::kAccounting,
                "external_bytes is not near what a container owns");
  owner.Reset();
  scene.Collect();
  scene.Require(scene.Stats().external_bytes == 0, Oracle::kAccounting,
                "external_bytes counts what a dead object owned");
}

void OwnMemory(Scene& scene, size_t size) {
  const size_t count = 1 + size;
  const size_t bytes = count * sizeof(Kibibyte);
  std::map<size_t, Kibibyte> map;
  for (size_t i = 0; i < count; ++i) map[i] = {};
  RequireCounted(scene, std::move(map), bytes);
  RequireCounted(scene, std::string(bytes, '-'), bytes);
  RequireCounted(scene, std::deque<Kibibyte>(count), bytes);
  RequireCounted(scene, std::list<Kibibyte>(count), bytes);
  RequireCounted(scene, std::make_unique<Kibibyte>(), sizeof(Kibibyte));
  RequireCounted(scene, std::vector(count, std::string(sizeof(Kibibyte), '-')), bytes);
}

}  // namespace

void PlayPace(World& world, size_t size, size_t scale) {
  constexpr void (*kVariants[])(Scene&, size_t) = {StepWithNoTime, PutOffCollect, RefuseAllocation,
                                                   AgeGarbage, OwnMemory};
  Scene scene(world, {.scale = scale});
  kVariants[size % std::size(kVariants)](scene, size / std::size(kVariants) % 64);
}

}  // namespace Models
