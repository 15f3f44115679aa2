// Scenes about what memory costs, by the thresholds in docs/architecture.md.

#include <sys/mman.h>

#include <chrono>
#include <new>
#include <tuple>
#include <vector>

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::MakePtr;
using Memory::MovePolicy;
using Memory::ObjectPtr;
using Memory::RootPtr;

constexpr size_t kPageBytes = 4096;
constexpr size_t kAlwaysDueBytes = size_t{8} << 20;

// Its arrays may move, and so they share their pools with beads.
struct Byte {
  char value;
  MEMORY_MOVABLE(Byte);
};

// Makes `count` beads, and chains those for which `keep(number)`. Gives how many those are.
template <class Keep>
size_t Thread(RootPtr<Bead>& head, size_t count, const Keep& keep) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const ObjectPtr<Bead> bead = MakePtr<Bead>(i);
    if (!keep(i)) continue;
    bead->next = head;
    head = bead;
    ++kept;
  }
  return kept;
}

bool IsResident(Address address) {
  unsigned char flags = 0;
  void* const page = reinterpret_cast<void*>(address / kPageBytes * kPageBytes);
  return mincore(page, kPageBytes, &flags) == 0 && (flags & 1) != 0;
}

}  // namespace

// What a sweep frees is used again before any new pool is taken. Pools with under an eighth free
// are used only once no new pool can be had.
void PlayGaps(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  // A thread hands in its pools when it turns to another heap, and must get them back.
  for (size_t visits = size % 4; visits > 0; --visits) {
    std::ignore = MakePtr<Bead>();
    const Memory::ScopedHeap elsewhere({}, Memory::Tuning{});
  }
  scene.RequireThrift(scene.Stats().committed_bytes <= scene.pool_bytes, Oracle::kAccounting,
                      "a new pool was taken while a begun one had room");
  scene.Collect();
  const size_t count = (2 + size % 12) * scene.beads_in_pool;
  const bool wide_gaps = size % 2 == 0;
  // A pool that is over seven eighths full is kept for when memory is short.
  const size_t period = 2 + size / 12 % (wide_gaps ? 14 : 6);
  RootPtr<Bead> head;
  const size_t kept = Thread(head, count, [&](size_t i) { return (i % period == 0) == wide_gaps; });
  scene.Cycle(MovePolicy::kNone);
  scene.RequireLive(kept);
  if (!wide_gaps && period >= 8)
    Memory::GetCollector().Configure({.heap_limit = count * kBeadBytes});
  Thread(head, count - kept, [](size_t) { return true; });
  scene.RequireThrift(scene.Stats().committed_bytes <= count * kBeadBytes, Oracle::kAccounting,
                      "a new pool was taken while freed gaps had room");
  scene.Cycle(MovePolicy::kNone);
  scene.RequireLive(count);
}

// Pools that are sparser than the policy's threshold are emptied, and fuller ones are left alone.
void PlaySparse(World& world, size_t size, size_t scale) {
  constexpr size_t kPools = 12;
  const size_t eighths = 1 + size % 8;
  const bool thorough = size / 8 % 2 != 0;
  const size_t threshold = thorough ? 7 : 4;
  Scene scene(world, {.scale = scale});
  RootPtr<Bead> head;
  const size_t kept =
      Thread(head, kPools * scene.beads_in_pool, [&](size_t i) { return i % 8 < eighths; });
  if (thorough && size / 16 % 2 != 0) {
    scene.Collect(false);
  } else {
    scene.Cycle(thorough ? MovePolicy::kThorough : MovePolicy::kSparse);
    scene.Cycle(MovePolicy::kNone);
  }
  scene.RequireLive(kept);
  const Memory::Stats stats = scene.Stats();
  if (eighths < threshold) {
    scene.RequireThrift(stats.committed_bytes < stats.live_bytes + scene.pool_bytes,
                        Oracle::kAccounting, "committed_bytes is still that of the sparse pools");
  } else {
    scene.RequireThrift(stats.moved_objects == 0, Oracle::kAccounting, "a full pool was evacuated");
  }
}

// The OS gets the pages back, those of an array that is released in pieces too.
void PlayPages(World& world, size_t size, size_t scale) {
  const size_t bytes = (1 + size % 40) * 10 * kPageBytes;
  Scene scene(world, {.scale = scale, .release_pages = true});
  Memory::Vector<char> array;
  array.reserve(bytes);
  array.push_back(1);
  char* const first = array.data();
  first[bytes / 2] = first[bytes - 1] = 1;
  const Address touched[] = {AddressOf(first), AddressOf(first + bytes / 2),
                             AddressOf(first + bytes - 1), AddressOf(MakePtr<Bead>().Get())};
  size / 40 % 2 == 0 ? scene.Collect() : scene.Cycle(MovePolicy::kSparse);
  scene.RequireThrift(scene.Stats().committed_bytes == 0, Oracle::kAccounting,
                      "committed_bytes is not 0 with nothing alive");
  for (const Address address : touched) {
    scene.RequireThrift(!IsResident(address), Oracle::kAccounting,
                        "a released page is still resident");
  }
}

// A program that keeps little and calls Step often never meets its limit.
void PlayChurn(World& world, size_t size, size_t scale) {
  const size_t pools = 12 + size % 8;
  Scene scene(world, {.scale = scale});
  scene.collector.Configure({.heap_limit = pools * scene.pool_bytes});
  RootPtr<Bead> head;
  try {
    for (size_t frame = 0; frame < 4 * pools; ++frame) {
      if (frame % (1 + size / 8 % 8) == 0) head.Reset();
      Thread(head, scene.beads_in_pool / 2, [](size_t i) { return i == 0; });
      Memory::Step();
    }
  } catch (const std::bad_alloc&) {
    scene.RequireThrift(false, Oracle::kProgress, "Step let garbage fill the heap's limit");
  }
}

// Nor does one whose limit is mostly taken by sparse pools, whether or not its blocks fit their
// gaps.
void PlayFragments(World& world, size_t size, size_t scale) {
  constexpr size_t kFramesLived = 3;
  const size_t pools = 24 + size % 8;
  const bool hurried = size / 8 % 2 != 0;
  Scene scene(world, {.scale = scale});
  const size_t lengths[] = {kBeadBytes, scene.pool_bytes / 4 - kBeadBytes / 2,
                            scene.pool_bytes / 3};
  const size_t length = lengths[size / 16 % std::size(lengths)];
  RootPtr<Bead> head;
  const size_t kept =
      Thread(head, pools * scene.beads_in_pool, [](size_t i) { return i % 4 == 0; });
  scene.collector.Configure({.heap_limit = (pools + pools / 3) * scene.pool_bytes,
                             .stress = {.smallest_steps = hurried}});
  std::vector<RootPtr<Byte[]>> recent(kFramesLived);
  try {
    for (size_t frame = 0; frame < 4 * pools; ++frame) {
      recent[frame % kFramesLived] = Memory::MakeArray<Byte>(length);
      hurried ? Memory::Step(std::chrono::nanoseconds(0)) : Memory::Step();
    }
  } catch (const std::bad_alloc&) {
    scene.RequireThrift(false, Oracle::kProgress, "Step let gaps fill the heap's limit");
  }
  const bool fits_the_gaps = length == kBeadBytes;
  scene.RequireThrift(fits_the_gaps || hurried || scene.Stats().moved_objects >= kept / 2,
                      Oracle::kAccounting, "pools whose gaps nothing fits were left sparse");
}

// A step has work when memory of any kind has grown, or the program has gone quiet, and only then.
void PlayDue(World& world, size_t size, size_t scale) {
  constexpr size_t kQuietSteps = 64;
  Scene scene(world, {.scale = scale});
  RootPtr<Bag> bag = MakePtr<Bag>();
  scene.RequireThrift(!scene.StepFindsWork(), Oracle::kProgress,
                      "Step collected for one small object");
  const auto reported = static_cast<std::ptrdiff_t>(size % 4 == 0 ? kAlwaysDueBytes : 0);
  const size_t owned = size % 4 == 1 ? kAlwaysDueBytes : 0;
  if (size % 4 == 3) {
    bag.Reset();
    for (size_t step = 0; step < kQuietSteps; ++step) Memory::Step();
    scene.RequireThrift(scene.Stats().committed_bytes == 0, Oracle::kProgress,
                        "a quiet program's garbage was never collected");
    return;
  }
  scene.collector.ReportExternalBytes(reported);
  if (size % 4 == 2) Memory::Vector<char>().reserve(kAlwaysDueBytes);
  bag = MakePtr<Bag>();
  bag->beads.reserve(owned / sizeof(ObjectPtr<Bead>));
  scene.RequireThrift(scene.StepFindsWork(), Oracle::kProgress,
                      "Step did nothing though memory grew");
  scene.collector.ReportExternalBytes(-reported);
  scene.Collect();
  scene.Require(scene.Stats().external_bytes == owned, Oracle::kAccounting,
                "external_bytes is not what live objects own");
  scene.RequireThrift(!scene.StepFindsWork(), Oracle::kProgress,
                      "Step collected just after Collect");
}

}  // namespace Models
