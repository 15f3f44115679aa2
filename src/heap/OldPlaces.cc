#include "heap/OldPlaces.h"

#include <algorithm>
#include <span>

#include "heap/Bitmaps.h"

namespace Memory::Internal {
namespace {

// It is no address, and as an ObjectPtr it has a target, so that the checked build examines it.
constexpr Word kPattern = 0x5B5B'5B5B'5B5B'0000;

bool IsPattern(Word word) {
  return word >> 16 == kPattern >> 16 &&
         TypeTable::At(static_cast<std::uint16_t>(word)).info != nullptr;
}

std::span<Word> PayloadOf(const Accessor& stub) {
  return {reinterpret_cast<Word*>(stub.Payload()), (stub.StubSize() - kHeaderSize) / sizeof(Word)};
}

void CheckOldPlace(const Pool& pool, const Accessor& stub) {
  const std::span<Word> words = PayloadOf(stub);
  Unpoison(stub.Payload(), words.size_bytes());
  const auto intact = std::ranges::find_if(words, IsPattern);
  if (intact == words.end()) ReportOldPlace(pool.moved_type, "written to");
  if (std::ranges::count(words, *intact) != std::ssize(words)) {
    ReportOldPlace(static_cast<std::uint16_t>(
                       std::ranges::find_if(words.rbegin(), words.rend(), IsPattern)[0]),
                   "written to");
  }
  Poison(stub.Payload(), words.size_bytes());
}

void ExplainFault(Address address) {
  if (Arena::Contains(address) && Arena::ChunkOf(address).kind == PoolKind::kTrap) {
    ReportOldPlace(Arena::ChunkOf(address).moved_type, "used");
  }
}

}  // namespace

void VacateOldPlace(const Accessor& stub, std::uint16_t type_index) {
  if constexpr (kChecked) {
    std::ranges::fill(PayloadOf(stub), kPattern | type_index);
    Arena::ChunkOf(stub.Begin()).moved_type = type_index;
  }
  Poison(stub.Payload(), stub.StubSize() - kHeaderSize);
}

void CheckOldPlaces(const Pool& pool) {
  if (!kChecked || pool.census.stubs == 0) return;
  Tenure::ForEach(pool, [&](const Accessor& block) {
    if (block.IsStub()) CheckOldPlace(pool, block);
  });
}

void CheckNotFromOldPlace(Word word) {
  if (IsPattern(word)) ReportOldPlace(static_cast<std::uint16_t>(word), "read");
}

bool TrapOldPlaces(Pool& pool) {
  WatchForFaults(ExplainFault);
  if (!Decommit(pool.begin, kChunkSize)) return false;
  pool.kind = PoolKind::kTrap;
  return true;
}

bool EndTrap(const Pool& pool) { return Commit(pool.begin, kChunkSize); }

void ReportOldPlace(std::uint16_t type_index, std::string_view use) {
  const ManagedType& type = TypeTable::At(type_index);
  const bool is_storage = type.kind == BlockKind::kStorage;
  Fatal({"the old place of a moved object, such as ",
         is_storage ? "the storage of a Vector<" : "a ", type.info->name, is_storage ? ">" : "",
         ", was ", use, " through a raw pointer. Remove MEMORY_MOVABLE from ",
         is_storage ? "the Vector's owner" : "that class",
         ", or hold the object with a PinnedPtr while its address is kept."});
}

}  // namespace Memory::Internal
