// The scene in which a large array is held directly. A program's registers name only its owner.

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::MovePolicy;
using Memory::ObjectPtr;
using Array = ObjectPtr<Bead>[];

enum class Hold : uint8_t { kLocal, kElement, kPast, kData, kRoot, kPin, kWeak };
constexpr size_t kHolds = 7;

enum class Pass : uint8_t { kCollect, kSteps, kYoung, kTakenInMidCycle };
constexpr size_t kPasses = 4;

}  // namespace

// A large array is marked apart from its slices, and each way of holding it must do both.
void PlayArrays(World& world, size_t size, size_t scale) {
  const auto hold = static_cast<Hold>(size % kHolds);
  const auto pass = static_cast<Pass>(size / kHolds % kPasses);
  Scene scene(world, {.scale = scale});
  const size_t beads = scene.pool_bytes / 4 / 8 / scale + size / kHolds / kPasses % 16 * 5;
  const size_t length = beads * scale;
  const Memory::WeakPtr<Array> weak = Memory::MakeArray<ObjectPtr<Bead>>(length);
  for (size_t i = 0; i < beads; ++i) weak.Lock()[i * scale] = Memory::MakePtr<Bead>(i);

  if (pass == Pass::kTakenInMidCycle) scene.inspector.StartCycle(MovePolicy::kAll);
  Memory::RootPtr<Array> root;
  Memory::PinnedPtr<Array> pin;
  switch (hold) {
    case Hold::kLocal:
      scene.stack[0] = Memory::Inspector::Word(weak.Lock());
      break;
    case Hold::kElement:
      scene.stack[0] = AddressOf(&weak.Lock()[size % length]);
      break;
    case Hold::kPast:
      scene.stack[0] = AddressOf(&weak.Lock()[length - 1] + 1);
      break;
    case Hold::kData:
      scene.stack[0] = AddressOf(weak.Lock().Get());
      break;
    case Hold::kRoot:
      root = weak.Lock();
      break;
    case Hold::kPin:
      pin = weak.Lock();
      break;
    case Hold::kWeak:
      break;
  }
  if (pass == Pass::kSteps) scene.inspector.StartCycle(MovePolicy::kAll);
  if (pass == Pass::kYoung) scene.inspector.StartYoungCycle();
  pass == Pass::kCollect ? scene.Collect() : scene.FinishCycle();

  if (hold != Hold::kWeak) {
    scene.RequireLive(1 + beads);
    scene.Require(weak.Lock().size() == length, Oracle::kLiveness, "a held array has died");
    for (size_t i = 0; i < beads; ++i) scene.RequireBead(weak.Lock()[i * scale], i);
    scene.stack = {};
    root.Reset();
    pin.Reset();
    scene.Collect();
  }
  scene.Require(!weak.Lock(), Oracle::kLiveness, "a weak pointer keeps an array alive");
  scene.RequireLive(0);
}

}  // namespace Models
