#include "heap/PoolManager.h"

#include <algorithm>
#include <functional>
#include <mutex>

#include "heap/Regions.h"

namespace Memory::Internal {
namespace {

// No request above this can be met, and sums below it cannot overflow.
constexpr std::size_t kImpossibleSize = std::size_t{1} << 46;
constexpr std::size_t kMostPoolsTried = 8;

}  // namespace

PoolManager::PoolManager(const Tuning& tuning, ICollector& owner)
    : tuning_(tuning), owner_(owner), supply_(*this, tuning_, faults_) {
  if (tuning.pool_bytes < 256 || tuning.pool_bytes > kSlotSize ||
      tuning.pool_bytes % kGranule != 0) {
    Fatal({"Tuning::pool_bytes must be a multiple of 8 from 256 to 65536."});
  }
}

Accessor& PoolManager::WriteHeader(Address at, std::uint16_t type_index,
                                   std::size_t capacity) const {
  Accessor& block = Accessor::At(at) = Accessor::Object(type_index, colour_ | open_bit_);
  if (TypeTable::At(type_index).is_array) block.Array() = {0, capacity};
  return block;
}

Accessor* PoolManager::Allocate(std::uint16_t type_index, std::size_t capacity) {
  const ManagedType& type = TypeTable::At(type_index);
  std::size_t element_bytes = 0;
  if (__builtin_mul_overflow(capacity, type.info->size, &element_bytes) ||
      element_bytes > kImpossibleSize) {
    return nullptr;
  }
  const std::size_t size = type.fixed_size + Detail::RoundUp(element_bytes, kGranule);
  const std::size_t alignment = type.alignment;
  if (size + alignment - kGranule > LargestSmallBlock()) {
    return AllocateLarge(type_index, capacity, size);
  }

  Region& region = Detail::thread_state.regions[IndexOf(type.space)];
  Address at = Bump(region, size, alignment);
  if (at == 0) {
    const std::lock_guard lock(lock_);
    at = BumpInNewPool(region, type.space, size, alignment);
    if (at == 0) return nullptr;
  }
  return &WriteHeader(at, type_index, capacity);
}

Accessor* PoolManager::AllocateLarge(std::uint16_t type_index, std::size_t capacity,
                                     std::size_t size) {
  const ManagedType& type = TypeTable::At(type_index);
  const std::size_t padding = type.alignment - kGranule;
  const std::lock_guard lock(lock_);
  Pool* pool = supply_.TakeLarge(padding + size);
  if (pool == nullptr) return nullptr;
  pool->begin += padding;
  Adopt(*pool, PoolKind::kLarge, type.space);
  if (type.is_array && type.trace != nullptr) {
    // At least a granule, so that each slice has a bit of its own.
    pool->slice_length = (std::max(tuning_.slice_bytes, kGranule) - 1) / type.info->size + 1;
  }
  Unpoison(pool->begin, size);
  Poison(pool->end, Detail::RoundUp(pool->end, kPageSize) - pool->end);
  Account(*pool, {.objects = 1, .bytes = size}, {pool->begin, pool->end}, true);
  return &WriteHeader(pool->begin, type_index, capacity);
}

Accessor* PoolManager::AllocateCopy(const Accessor& block, std::size_t size) {
  const ManagedType& type = block.Type();
  Region& region = copy_regions_[IndexOf(type.space)];
  Address at = Bump(region, size, type.alignment);
  if (at == 0) at = BumpInNewPool(region, type.space, size, type.alignment);
  if (at == 0) return nullptr;
  Tenure::Set(at);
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
}

// The block stays until a marking has nulled any pointer that the constructor gave out.
void PoolManager::Abandon(Accessor& block) {
  Flush();
  for (Census* census : {&Arena::SlotOf(block.Begin()).census, &census_}) {
    *census -= {.objects = 1, .bytes = block.Size()};
    ++census->failed;
  }
  block.Fail();
  const auto contents = reinterpret_cast<Address>(block.Element(0));
  Poison(contents, block.End() - contents);
}

Address PoolManager::BumpInNewPool(Region& region, Space space, std::size_t size,
                                   std::size_t alignment) {
  for (;;) {
    Pool* pool = ChoosePool(space, size + alignment - kGranule);
    if (pool == nullptr) return 0;
    Retire(region);
    NoteYoung(*pool);
    pool->user = &region;
    pool->gaps_unused = false;
    pool->indexed = std::min(pool->indexed, pool->first_gap);
    EnterNextGap(region, *pool);
    if (const Address at = Bump(region, size, alignment); at != 0) return at;
  }
}

Pool* PoolManager::ChoosePool(Space space, std::size_t size) {
  Vacancies& vacancies = vacancies_[IndexOf(space)];
  const auto has_room = [&](const Pool& pool) { return pool.largest_gap >= size; };
  for (Queue<Pool>* queue : {&vacancies.begun, &vacancies.roomy}) {
    if (Pool* pool = queue->PopMatching(kMostPoolsTried, has_room)) return pool;
  }
  if (Pool* pool = supply_.TakeSmall()) {
    Adopt(*pool, PoolKind::kSmall, space);
    WriteGap(pool->begin, pool->end);
    pool->largest_gap = static_cast<std::uint32_t>(tuning_.pool_bytes);
    return pool;
  }
  for (Queue<Pool>* queue : {&vacancies.begun, &vacancies.roomy, &vacancies.cramped}) {
    if (Pool* pool = queue->PopMatching(SIZE_MAX, has_room)) return pool;
  }
  return nullptr;
}

void PoolManager::Adopt(Pool& pool, PoolKind kind, Space space) {
  pool.kind = kind;
  pool.space = space;
  pool.census = {};
  pool.indexed = pool.first_gap = pool.largest_gap = 0;
  pool.slice_length = 0;
  pool.epoch = 0;
  pool.opened_in.store(0, std::memory_order_relaxed);
  pool.exposed.store(false, std::memory_order_relaxed);
  pools_.PushFront(pool);
  NoteYoung(pool);
}

void PoolManager::NoteYoung(Pool& pool) {
  if (std::exchange(pool.epoch, epoch_) != epoch_) {
    Arena::EpochHintOf(pool.begin) = static_cast<std::uint8_t>(epoch_);
    pool.next_young = std::exchange(young_pools_, &pool);
  }
}

void PoolManager::Condemn(Pool& pool) {
  if (!young_ || pool.epoch + 1 >= epoch_) return;
  pool.epoch = epoch_ - 1;
  pool.next_young = std::exchange(condemned_, &pool);
}

void PoolManager::Account(Pool& pool, Census added, BlockRun latest, bool by_program) {
  pool.census += added;
  census_ += added;
  if (!by_program) return;
  log_.total_bytes += added.bytes;
  if (HasDestructors(pool.space)) {
    log_.owner_bytes += added.bytes;
    log_.runs[log_.run_count++ % log_.runs.size()] = latest;
  }
}

bool PoolManager::IsCopyRegion(const Region* region) const {
  return !std::less()(region, copy_regions_.data()) && !std::less()(&copy_regions_.back(), region);
}

bool PoolManager::IsFilledByAnotherThread(const Pool& pool) const {
  return pool.user != nullptr && pool.user != &Detail::thread_state.regions[IndexOf(pool.space)] &&
         !IsCopyRegion(pool.user);
}

// A thread's regions are in its innermost heap, which may be another.
template <class Visit>
void PoolManager::ForEachOwnRegion(const Visit& visit) {
  for (Region& region : Detail::thread_state.regions) {
    if (region.limit != 0 && PoolOf(region).owner.load(std::memory_order_relaxed) == this) {
      visit(region);
    }
  }
}

void PoolManager::Flush(Region& region) {
  if (region.objects == 0) return;
  Pool& pool = PoolOf(region);
  const BlockRun latest{region.start, region.cursor};
  Seal(region);
  Account(pool, {std::exchange(region.objects, 0), std::exchange(pool.uncounted_bytes, 0)}, latest,
          !IsCopyRegion(&region));
}

void PoolManager::Flush() {
  ForEachOwnRegion([&](Region& region) { Flush(region); });
  for (Region& region : copy_regions_) Flush(region);
}

void PoolManager::Retire(Region& region) {
  if (region.limit == 0) return;
  Flush(region);
  Pool& pool = PoolOf(region);
  const auto room = static_cast<std::uint32_t>(region.limit - region.cursor);
  if (room >= std::max(kSmallestBlock, tuning_.pool_bytes / 256)) {
    WriteGap(region.cursor, region.limit, pool.first_gap);
    pool.first_gap = static_cast<std::uint32_t>(region.cursor - pool.begin);
    pool.largest_gap = std::max(pool.largest_gap, room);
  }
  if (pool.largest_gap != 0) vacancies_[IndexOf(pool.space)].begun.PushFront(pool);
  pool.user = nullptr;
  region = {};
}

void PoolManager::RetireRegions() {
  ForEachOwnRegion([&](Region& region) { Retire(region); });
}

void PoolManager::BeginMarking(bool young) {
  RetireRegions();
  for (Region& region : copy_regions_) Retire(region);
  for (Vacancies& vacancies : vacancies_) {
    vacancies.begun = {};
    if (!young) vacancies = {};
  }
  condemned_ = young ? young_pools_ : pools_.First();
  young_pools_ = nullptr;
  ++epoch_;
  open_bit_ ^= Detail::kOpenBits;
  if (!young) colour_ ^= Accessor::kColour;
  young_ = young;
  marking_ = true;
}

void PoolManager::Offer(Pool& pool) {
  if (pool.largest_gap == 0 || tuning_.quarantine) return;
  // Each visit to a pool costs a sweep of all that is in it.
  const bool roomy = pool.census.bytes <= tuning_.pool_bytes / 8 * 7;
  Vacancies& vacancies = vacancies_[IndexOf(pool.space)];
  (roomy ? vacancies.roomy : vacancies.cramped).PushBack(pool);
}

}  // namespace Memory::Internal
