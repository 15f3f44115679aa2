#include "heap/PoolManager.h"

#include <algorithm>

namespace Memory::Internal {
namespace {

// No request above this can be met, and sums below it cannot overflow.
constexpr std::size_t kImpossibleSize = std::size_t{1} << 46;
constexpr int kMostPoolsTried = 8;

// The first place from `cursor` where a header puts its payload on the alignment.
Address AlignBlock(Address cursor, std::size_t alignment) {
  return Detail::RoundUp(cursor + kHeaderSize, alignment) - kHeaderSize;
}

std::size_t AlignmentOf(const ManagedType& type) {
  return std::max(type.info->alignment, kGranule);
}

}  // namespace

PoolManager::PoolManager(const Tuning& tuning) : tuning_(tuning), supply_(*this, tuning_, faults_) {
  if (tuning.pool_bytes < 256 || tuning.pool_bytes > kSlotSize ||
      tuning.pool_bytes % kGranule != 0) {
    Fatal({"Tuning::pool_bytes must be a multiple of 8 from 256 to 65536."});
  }
}

void PoolManager::DetachRegions() {
  RetireAll();
  regions_ = {};
}

Accessor* PoolManager::Allocate(std::uint16_t type_index, std::size_t capacity) {
  const ManagedType& type = TypeTable::At(type_index);
  std::size_t element_bytes = 0;
  if (__builtin_mul_overflow(capacity, type.info->size, &element_bytes) ||
      element_bytes > kImpossibleSize) {
    return nullptr;
  }
  const std::size_t size = type.fixed_size + Detail::RoundUp(element_bytes, kGranule);
  const std::size_t alignment = AlignmentOf(type);
  const std::size_t most_padding = alignment - kGranule;

  Pool* large = nullptr;
  Address at = 0;
  if (size + most_padding <= LargestSmallBlock()) {
    at = Bump(regions_[IndexOf(type.space)], type.space, size, alignment);
    if (at == 0) return nullptr;
  } else {
    large = supply_.Take(most_padding + size);
    if (large == nullptr) return nullptr;
    at = large->begin += most_padding;
    Adopt(*large, PoolKind::kLarge, type.space);
    Unpoison(at, size);
    Poison(large->end, Detail::RoundUp(large->end, kPageSize) - large->end);
  }

  Accessor& block = Accessor::At(at) = Accessor::Object(type_index, colour_);
  if (type.is_array) block.Array() = {0, capacity & (2 * kImpossibleSize - 1), 0};
  if (large != nullptr) Account(*large, {at, at + size}, 1, true);
  return &block;
}

Accessor* PoolManager::AllocateCopy(const Accessor& block, std::size_t size) {
  const ManagedType& type = block.Type();
  const Address at = Bump(copy_regions_[IndexOf(type.space)], type.space, size, AlignmentOf(type));
  if (at == 0) return nullptr;
  Accessor& copy = Accessor::At(at) = block;
  if (type.is_array) copy.Array() = block.Array();
  return &copy;
}

void PoolManager::TurnIntoMarker(Accessor& block, std::size_t size, const Accessor& copy) {
  for (Census* census : {&Arena::SlotOf(block.Begin()).census, &census_}) {
    *census -= {.objects = 1, .bytes = size};
    ++census->markers;
  }
  block = Accessor::Marker(copy.Begin(), size);
  Poison(block.Payload(), size - kHeaderSize);
}

// The block stays until a marking has nulled any pointer that the constructor gave out.
void PoolManager::Abandon(Accessor& block) {
  Flush();
  for (Census* census : {&Arena::SlotOf(block.Begin()).census, &census_}) {
    *census -= {.objects = 1, .bytes = block.Size()};
    ++census->failed;
  }
  block.Set(Accessor::kFailed);
  const auto contents = reinterpret_cast<Address>(block.Element(0));
  Poison(contents, block.End() - contents);
}

Address PoolManager::Bump(Region& region, Space space, std::size_t size, std::size_t alignment) {
  Address at = AlignBlock(region.cursor, alignment);
  if (at + size > region.limit) {
    if (!Refill(region, space, size, alignment)) return 0;
    at = AlignBlock(region.cursor, alignment);
  }
  if (at != region.cursor) {
    Flush(region);
    WriteGap(region.cursor, at);
    Pool& pool = Arena::SlotOf(at);
    pool.indexed = std::min(pool.indexed, static_cast<std::uint32_t>(region.cursor - pool.begin));
    region.start = at;
  }
  region.cursor = at + size;
  ++region.objects;
  Unpoison(at, size);
  Detail::EraseResidue(at, size);
  return at;
}

bool PoolManager::Refill(Region& region, Space space, std::size_t size, std::size_t alignment) {
  const auto use = [&](Address begin, Address end) {
    Retire(region);
    region = {.cursor = begin, .limit = end, .objects = 0, .start = begin};
    return true;
  };
  // Smaller gaps on the way are passed over until the next sweep.
  const auto use_gap_in = [&](Pool& pool) {
    while (pool.largest_gap >= size) {
      const Accessor& gap = Accessor::At(pool.begin + pool.first_gap);
      pool.first_gap = static_cast<std::uint32_t>(gap.NextGap());
      if (pool.first_gap == 0) pool.largest_gap = 0;
      __builtin_prefetch(reinterpret_cast<void*>(pool.begin + pool.first_gap), 1);
      const Address end = gap.Begin() + gap.GapSize();
      if (AlignBlock(gap.Begin(), alignment) + size <= end) return use(gap.Begin(), end);
    }
    return false;
  };

  Queue<Pool>& offered = offered_[IndexOf(space)];
  for (int tried = 0; offered.Front() != nullptr && tried < kMostPoolsTried;) {
    if (use_gap_in(*offered.Front())) return true;
    Pool& pool = *offered.Pop();
    if (pool.largest_gap != 0) {
      offered.PushBack(pool);
      ++tried;
    }
  }
  if (Pool* pool = supply_.TakeSmall()) {
    Adopt(*pool, PoolKind::kSmall, space);
    return use(pool->begin, pool->end);
  }
  for (Pool* pool = offered.Front(); pool != nullptr; pool = pool->next_queued) {
    if (use_gap_in(*pool)) return true;
  }
  return false;
}

void PoolManager::Adopt(Pool& pool, PoolKind kind, Space space) {
  pool.kind = kind;
  pool.space = space;
  pool.census = {};
  pool.indexed = pool.largest_gap = 0;
  pools_.PushFront(pool);
}

void PoolManager::Account(Pool& pool, BlockRun run, std::size_t objects, bool by_program) {
  const Census added{.objects = objects, .bytes = run.end - run.begin};
  pool.census += added;
  census_ += added;
  if (marking_) {
    for (Address at = run.begin; at < run.end; at = Accessor::At(at).End()) Marks::Set(at);
  }
  if (!by_program) return;
  log_.total_bytes += added.bytes;
  if (HasDestructors(pool.space)) {
    log_.owner_bytes += added.bytes;
    log_.runs[log_.run_count++ % log_.runs.size()] = run;
  }
}

void PoolManager::Flush(Region& region) {
  if (region.cursor == region.start) return;
  Pool& pool = Arena::SlotOf(region.start);
  const bool by_program = &region != &copy_regions_[IndexOf(Space::kMovable)] &&
                          &region != &copy_regions_[IndexOf(Space::kMovableWithDestructor)];
  Account(pool, {region.start, region.cursor}, std::exchange(region.objects, 0), by_program);
  pool.indexed = std::min(pool.indexed, static_cast<std::uint32_t>(region.start - pool.begin));
  region.start = region.cursor;
  if (region.cursor != region.limit) WriteGap(region.cursor, region.limit);
}

void PoolManager::Flush() {
  for (Region& region : regions_) Flush(region);
  for (Region& region : copy_regions_) Flush(region);
}

void PoolManager::Retire(Region& region) {
  Flush(region);
  region = {};
}

void PoolManager::RetireAll() {
  for (Region& region : regions_) Retire(region);
  for (Region& region : copy_regions_) Retire(region);
}

void PoolManager::BeginMarking() {
  Flush();
  colour_ ^= Accessor::kColour;
  marking_ = true;
}

void PoolManager::EndMarking() {
  RetireAll();
  offered_ = {};
  marking_ = false;
}

void PoolManager::Offer(Pool& pool) {
  if (pool.largest_gap != 0 && !tuning_.quarantine) offered_[IndexOf(pool.space)].PushBack(pool);
}

std::size_t PoolManager::SliceLength(const Accessor& block) const {
  const ManagedType& type = block.Type();
  if (!type.is_array || Arena::SlotOf(block.Begin()).kind != PoolKind::kLarge) return 0;
  // At least a granule, so that each slice has a mark bit of its own.
  return (std::max(tuning_.slice_bytes, kGranule) - 1) / type.info->size + 1;
}

}  // namespace Memory::Internal
