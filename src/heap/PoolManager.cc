#include "heap/PoolManager.h"

#include <algorithm>
#include <functional>

#include "heap/Cards.h"
#include "heap/Regions.h"

namespace Memory::Internal {
namespace {

// No request above this can be met, and sums below it cannot overflow.
constexpr std::size_t kImpossibleSize = std::size_t{1} << 46;
constexpr std::size_t kMostPoolsTried = 8;

}  // namespace

PoolManager::PoolManager(const PoolSettings& settings, HeapLock& lock, const Epoch& epoch,
                         ICollector& owner)
    : settings_(settings),
      lock_(lock),
      epoch_(epoch),
      owner_(owner),
      supply_(*this, settings_, faults_) {
  if (settings.pool_bytes < 256 || settings.pool_bytes > kChunkSize ||
      settings.pool_bytes % kGranule != 0) {
    Fatal({"Tuning::pool_bytes must be a multiple of 8 from 256 to 65536."});
  }
}

Accessor& PoolManager::WriteHeader(Address at, std::uint16_t type_index,
                                   std::size_t capacity) const {
  const ManagedType& type = TypeTable::At(type_index);
  const Word holder_bit = type.space.upkeep == Upkeep::kHolder ? Detail::kUnloggedBit : 0;
  Accessor& block = Accessor::At(at) = Accessor::Object(type_index, epoch_.Tag() | holder_bit);
  if (type.is_array) block.Array() = {0, capacity};
  return block;
}

Accessor* PoolManager::Allocate(std::uint16_t type_index, std::size_t capacity) {
  Region& region = Detail::thread_state.regions[TypeTable::At(type_index).space.Index()];
  MEMORY_ASSERT(region.limit == 0 || Owns(region), "this is not the thread's innermost heap");
  return AllocateIn(region, type_index, capacity);
}

Accessor* PoolManager::AllocateWithoutRegion(std::uint16_t type_index, std::size_t capacity) {
  Region region;
  Accessor* block = AllocateIn(region, type_index, capacity);
  const HeapGuard guard(lock_);
  Retire(region);
  return block;
}

Accessor* PoolManager::AllocateIn(Region& region, std::uint16_t type_index, std::size_t capacity) {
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

  Address at = Bump(region, size, alignment);
  if (at == 0) {
    const HeapGuard guard(lock_);
    at = BumpInNewPool(region, type.space, size, alignment);
    if (at == 0) return nullptr;
  }
  return &WriteHeader(at, type_index, capacity);
}

Accessor* PoolManager::AllocateLarge(std::uint16_t type_index, std::size_t capacity,
                                     std::size_t size) {
  const ManagedType& type = TypeTable::At(type_index);
  const std::size_t padding = type.alignment - kGranule;
  const HeapGuard guard(lock_);
  Pool* pool = supply_.TakeLarge(padding + size);
  if (pool == nullptr) return nullptr;
  pool->begin += padding;
  Adopt(*pool, PoolKind::kLarge, type.space);
  Unpoison(pool->begin, size);
  Poison(pool->end, Detail::RoundUp(pool->end, kPageSize) - pool->end);
  Account(*pool, {.objects = 1, .bytes = size}, {pool->begin, pool->end}, true);
  return &WriteHeader(pool->begin, type_index, capacity);
}

Accessor* PoolManager::AllocateCopy(const Accessor& block, std::size_t size) {
  lock_.AssertWorldStopped();
  const ManagedType& type = block.Type();
  MEMORY_ASSERT(type.space.mobility != Mobility::kFixed, "a fixed object is being moved");
  Region& region = copy_regions_[type.space.Index()];
  Address at = Bump(region, size, type.alignment);
  if (at == 0) at = BumpInNewPool(region, type.space, size, type.alignment);
  if (at == 0) return nullptr;
  Tenure::Set(at);
  Cards::Carry(block.Begin(), at, size, epoch_.CardBit());
  Accessor& copy = Accessor::At(at) = block;
  // With its own tag, it would match stale pointers to the objects that were made beside it.
  copy.SetTag(Epoch::NthTag(++copies_));
  if (type.is_array) copy.Array() = block.Array();
  return &copy;
}

void PoolManager::TurnIntoStub(Accessor& block, std::size_t size, const Accessor& copy) {
  lock_.AssertWorldStopped();
  MEMORY_ASSERT_SLOW(Tenure::Test(block.Begin()), "a young object is being moved");
  for (Census* census : {&Arena::ChunkOf(block.Begin()).census, &census_}) {
    *census -= {.objects = 1, .bytes = size};
    ++census->stubs;
  }
  block =
      Accessor::Stub(static_cast<std::ptrdiff_t>(copy.Begin() - block.Begin()), size, block.Tag());
}

// The block stays until a marking has nulled any pointer that the constructor gave out.
void PoolManager::Abandon(Accessor& block) {
  Flush();
  for (Census* census : {&Arena::ChunkOf(block.Begin()).census, &census_}) {
    *census -= {.objects = 1, .bytes = block.Size()};
    ++census->failed;
  }
  block.Set(Accessor::kFailed);
  const auto contents = reinterpret_cast<Address>(block.Element(0));
  Poison(contents, block.End() - contents);
}

Address PoolManager::BumpInNewPool(Region& region, Space space, std::size_t size,
                                   std::size_t alignment) {
  for (;;) {
    Pool* pool = ChoosePool(space, size + alignment - kGranule, !IsCopyRegion(&region));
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

Pool* PoolManager::ChoosePool(Space space, std::size_t size, bool for_program) {
  Vacancies& vacancies = vacancies_[space.Index()];
  const auto has_room = [&](const Pool& pool) { return pool.largest_gap >= size; };
  for (Queue<Pool>* queue : {&vacancies.begun, &vacancies.roomy}) {
    if (Pool* pool = queue->PopMatching(kMostPoolsTried, has_room)) return pool;
  }
  if (Pool* pool = supply_.TakeSmall()) {
    Adopt(*pool, PoolKind::kSmall, space);
    WriteGap(pool->begin, pool->end);
    if (for_program) Cards::DirtyAll(*pool, epoch_.CardBit());
    pool->largest_gap = static_cast<std::uint32_t>(settings_.pool_bytes);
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
  pool.is_source = false;
  pool.swept_in = 0;
  pool.epoch.store(0, std::memory_order_relaxed);
  pools_.PushFront(pool);
  if (space.upkeep == Upkeep::kHolder) holder_pools_.PushFront(pool);
  NoteYoung(pool);
}

void PoolManager::NoteYoung(Pool& pool) {
  if (pool.epoch.load(std::memory_order_relaxed) == epoch_.Number()) return;
  pool.epoch.store(epoch_.Number(), std::memory_order_relaxed);
  pool.next_young = std::exchange(young_pools_, &pool);
}

void PoolManager::Account(Pool& pool, Census added, BlockRun latest, bool by_program) {
  pool.census += added;
  census_ += added;
  if (!by_program) return;
  log_.total_bytes += added.bytes;
  if (pool.space.HasDestructors()) {
    log_.owner_bytes += added.bytes;
    log_.runs[log_.run_count++ % log_.runs.size()] = latest;
  }
}

bool PoolManager::IsCopyRegion(const Region* region) const {
  return !std::less()(region, copy_regions_.data()) && !std::less()(&copy_regions_.back(), region);
}

bool PoolManager::IsFilledByAnotherThread(const Pool& pool) const {
  return pool.user != nullptr && pool.user != &Detail::thread_state.regions[pool.space.Index()] &&
         !IsCopyRegion(pool.user);
}

// A thread's regions are in its innermost heap, which may be another.
bool PoolManager::Owns(const Region& region) const {
  return region.limit != 0 && PoolOf(region).owner.load(std::memory_order_relaxed) == this;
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
  lock_.AssertExclusive();
  for (Region& region : Detail::thread_state.regions) {
    if (region.objects != 0 && Owns(region)) Flush(region);
  }
  for (Region& region : copy_regions_) Flush(region);
}

void PoolManager::Retire(Region& region) {
  if (region.limit == 0) return;
  Flush(region);
  Pool& pool = PoolOf(region);
  const auto room = static_cast<std::uint32_t>(region.limit - region.cursor);
  if (room >= std::max(kSmallestBlock, settings_.pool_bytes / 256)) {
    WriteGap(region.cursor, region.limit, pool.first_gap);
    pool.first_gap = static_cast<std::uint32_t>(region.cursor - pool.begin);
    pool.largest_gap = std::max(pool.largest_gap, room);
  }
  if (pool.largest_gap != 0) vacancies_[pool.space.Index()].begun.PushFront(pool);
  pool.user = nullptr;
  region = {};
}

void PoolManager::RetireRegions() {
  lock_.AssertExclusive();
  for (Region& region : Detail::thread_state.regions) {
    if (Owns(region)) Retire(region);
  }
}

void PoolManager::Condemn() {
  lock_.AssertWorldStopped();
  MEMORY_ASSERT(epoch_.IsMarking(), "pools are condemned when marking begins");
  RetireRegions();
  for (Region& region : copy_regions_) Retire(region);
  for (Vacancies& vacancies : vacancies_) {
    vacancies.begun = {};
    if (!epoch_.IsYoung()) vacancies = {};
  }
  condemned_ = epoch_.IsYoung() ? young_pools_ : pools_.First();
  young_pools_ = nullptr;
}

void PoolManager::Offer(Pool& pool) {
  lock_.AssertExclusive();
  MEMORY_ASSERT(pool.swept_in == epoch_.Number(), "a pool was offered before its sweep");
  if (pool.largest_gap == 0 || settings_.quarantine) return;
  // Each visit to a pool costs a sweep of all that is in it.
  const bool roomy = pool.census.bytes <= settings_.pool_bytes / 8 * 7;
  Vacancies& vacancies = vacancies_[pool.space.Index()];
  (roomy ? vacancies.roomy : vacancies.cramped).PushBack(pool);
}

}  // namespace Memory::Internal
