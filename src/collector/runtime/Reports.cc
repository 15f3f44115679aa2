// The messages for a misuse, and the checked build's slow paths.

#include <string>

#include "collector/runtime/Owners.h"
#include "heap/OldPlaces.h"
#include "memory/Runtime.h"

namespace Memory::Internal {

void ReportOutsider(const Mutator* member) {
  if (member != nullptr) ReportBlocked();
  Fatal(
      {"a pointer was used after its ScopedHeap ended, or on a thread that has not joined its "
       "heap. This is ",
       ThreadName({}).Describe(), "; a Memory::ThreadScope joins it."});
}

void ReportForeignPointer(Address address) {
  if (!Arena::Contains(address) ||
      Arena::ChunkOf(address).owner.load(std::memory_order_relaxed) == nullptr) {
    ReportStalePointer();
  }
  ReportOutsider(Mutator::Around(address));
}

}  // namespace Memory::Internal

namespace Memory::Detail {

using namespace Internal;  // NOLINT(google-build-using-namespace)

#if MEMORY_CHECKED
namespace {

const Mutator* IssuerOf(const Slot& slot) {
  return Mutator::Find(
      [&](const Mutator& member) { return member.GetHeap().stamps.Issued(slot.stamp); });
}

}  // namespace

void CheckSeen(const Slot& slot, std::string_view target_type) noexcept {
  CheckNotFromOldPlace(slot.stamp);
  const Mutator* issuer = IssuerOf(slot);
  if (issuer == nullptr || issuer->IsBlocked()) ReportOutsider(issuer);
  Heap& heap = issuer->GetHeap();
  if (!heap.stamps.IsStray(slot)) return;
  const HeapGuard guard(heap.lock);
  heap.stamps.ReportUse(slot, target_type);
}

// Copying is no use, so it reports nothing that the program may never look at.
std::uint64_t StampForCopy(const Slot& slot) noexcept {
  CheckNotFromOldPlace(slot.stamp);
  const Mutator* issuer = IssuerOf(slot);
  if (issuer == nullptr) return slot.stamp;
  const Visit visit(issuer->GetHeap());
  return issuer->GetHeap().stamps.ForCopyOf(slot);
}
#endif

void CallOutOfMemoryHandler() {
  if (auto* handler = GetCollector().GetOptions().out_of_memory) handler();
  Fatal(
      {"out of memory, with exceptions off. Raise Options::heap_limit, or set "
       "Options::out_of_memory to a function that does not return."});
}

void ReportBadIndex(std::size_t index, std::size_t size) noexcept {
  Fatal({"index ", std::to_string(index), " is outside an array of size ", std::to_string(size),
         "."});
}

void ReportEmptyFunction() noexcept { Fatal({"an empty Function was called."}); }

}  // namespace Memory::Detail
