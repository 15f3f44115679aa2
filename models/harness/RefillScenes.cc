// Scenes about where an allocation goes once its region is full.

#include <new>
#include <tuple>
#include <vector>

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::MakePtr;
using Memory::MovePolicy;
using Memory::RootPtr;

constexpr size_t kEmptyArrayBytes = BlockBytes(16);

Memory::ObjectPtr<char[]> BlockOfSize(size_t bytes) {
  return Memory::MakeArray<char>(bytes - kEmptyArrayBytes);
}

// Takes that much of the limit: one small pool, filled, or else a large one of that size.
void TakePool(const Scene& scene, size_t bytes) {
  const size_t blocks = bytes == scene.pool_bytes ? 8 : 1;
  for (size_t i = 0; i < blocks; ++i) std::ignore = BlockOfSize(bytes / blocks);
}

template <class Allocate>
bool IsRefused(const Allocate& allocate) {
  try {
    allocate();
    return false;
  } catch (const std::bad_alloc&) {
    return true;
  }
}

// With a gap for it, a pool of 1 KiB is roomy; with its padding, it is still a small block.
constexpr size_t kSlabBytes = 128;
template <size_t kAlignment>
struct alignas(kAlignment) Slab {
  char bytes[kSlabBytes] = {};
};

template <size_t kAlignment>
void RefillAligned(Scene& scene, size_t size) {
  constexpr size_t kPools = 3;
  constexpr size_t kOffsets = kAlignment / 8;
  const size_t slack = size % kOffsets * 8;
  const size_t lead = kEmptyArrayBytes + 8 + size / kOffsets % kOffsets * 8;
  std::vector<RootPtr<char[]>> kept;
  for (size_t pool = 0; pool < kPools; ++pool) {
    kept.emplace_back(BlockOfSize(lead));
    std::ignore = BlockOfSize(BlockBytes(kSlabBytes) + slack);
    while (const size_t room = scene.inspector.RoomLeft<char>()) {
      kept.emplace_back(BlockOfSize(room > scene.pool_bytes / 4 ? scene.pool_bytes / 8 : room));
    }
  }
  scene.Cycle(MovePolicy::kNone);
  // The gaps of nearly full pools are tried only when no new pool can be had.
  scene.collector.Configure({.heap_limit = scene.Stats().committed_bytes});

  std::vector<RootPtr<Slab<kAlignment>>> slabs;
  const bool refused = IsRefused([&] {
    while (slabs.size() < kPools) slabs.emplace_back(MakePtr<Slab<kAlignment>>());
  });
  scene.RequireThrift(!refused || slack < kAlignment - 8, Oracle::kProgress,
                      "std::bad_alloc, though a gap had room for the block and any padding");
  for (const auto& slab : slabs) {
    scene.Require(AddressOf(slab.Get()) % kAlignment == 0, Oracle::kStructure,
                  "an object in a reused gap is misaligned");
  }
  scene.Cycle(MovePolicy::kNone);
  scene.RequireLive(kept.size() + slabs.size());
}

}  // namespace

// Dead pools that are yet to be released neither let the heap pass its limit nor keep it from it.
void PlaySpares(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  // Whole pages in a pool of the real size, so that each costs just what it holds.
  const auto pool_size = [&](size_t choice) {
    constexpr size_t kSixteenths[] = {5, 12, 16, 20};
    return kSixteenths[choice % 4] * scene.pool_bytes / 16;
  };
  const size_t wanted = pool_size(size / 4);
  for (size_t dead = 1 + size / 16 % 4; dead > 0; --dead) TakePool(scene, pool_size(size));
  scene.inspector.StartCycle(MovePolicy::kNone);
  while (scene.inspector.GetPhase() != Memory::Phase::kRelease &&
         scene.inspector.GetPhase() != Memory::Phase::kIdle) {
    scene.inspector.StepWork(1);
  }
  const size_t limit = scene.Stats().committed_bytes + size / 64 % 4 * scene.pool_bytes / 4;
  scene.collector.Configure({.heap_limit = limit});
  size_t taken = 0;
  while (!IsRefused([&] { TakePool(scene, wanted); })) {
    taken += wanted;
    scene.Require(taken <= limit && scene.Stats().committed_bytes <= limit, Oracle::kAccounting,
                  "committed_bytes is past the limit");
  }
  scene.RequireThrift(taken + wanted > limit, Oracle::kProgress,
                      "std::bad_alloc while empty pools fill the limit");
  scene.FinishCycle();
}

// Each of several pools has one gap, which fits a block's size but perhaps not its padding.
void PlayPadding(World& world, size_t size, size_t scale) {
  constexpr void (*kRefills[])(Scene&, size_t) = {RefillAligned<16>, RefillAligned<32>,
                                                  RefillAligned<64>};
  Scene scene(world, {.scale = scale});
  kRefills[size % std::size(kRefills)](scene, size / std::size(kRefills));
}

}  // namespace Models
