#include "collector/checks/Sightings.h"

#include <algorithm>
#include <atomic>
#include <string>

namespace Memory::Internal {
namespace {

constinit std::atomic<std::uint64_t> heaps_made = 0;

}  // namespace

Sightings::Sightings(PoolManager& pools)
    : pools_(pools),
      heap_number_(heaps_made.fetch_add(1, std::memory_order_relaxed) << kHeapShift >> kHeapShift),
      epoch_(heap_number_ << kHeapShift | kFirstEpoch),
      records_{{ScratchList<Sighting>(pools.Faults())}, {ScratchList<Sighting>(pools.Faults())}} {}

const Sightings::Sighting* Sightings::Record::Find(Address block) const {
  const std::span<Sighting> all = blocks.Items();
  const auto found = std::ranges::lower_bound(all, block, {}, &Sighting::block);
  return found != all.end() && found->block == block ? &*found : nullptr;
}

void Sightings::BeginEpoch() {
  ++epoch_;
  std::swap(current_, previous_);
  current_->blocks.Truncate(0);
  current_->complete = true;
}

void Sightings::NoteOnStack(const Accessor& block) {
  if constexpr (!kChecked) return;
  const Sighting* earlier = previous_->Find(block.Begin());
  const std::uint64_t first_seen = previous_->complete ? epoch_ : 0;
  const std::uint64_t since = earlier != nullptr ? earlier->since : first_seen;
  if (!current_->blocks.Push({block.Begin(), since})) current_->complete = false;
}

void Sightings::EndStackScan() {
  std::ranges::sort(current_->blocks.Items(), {}, &Sighting::block);
}

#if MEMORY_CHECKED

void Sightings::RenewClosed(const Accessor& object, std::size_t first, std::size_t count) {
  if (object.Has(Detail::kOpenBits) || !object.Type().holds_pointers) return;
  SlotVisitor renewer([&](Slot& slot) {
    if (!Issued(slot.epoch)) ReportTraced(slot);
    const Address target = BlockOf(slot.bits).Begin();
    if (!Tenure::Test(target) && !Marks::Test(target)) {
      Fatal({"an ObjectPtr in ", object.Type().info->name,
             " was written through a raw pointer that the collector could not see. Hold the object "
             "with a PinnedPtr, and step through an array only by [], iterators or data()."});
    }
    slot.epoch = epoch_;
  });
  const Slices slices(object);
  const std::size_t end = std::min(first + count, object.Count());
  while (first < end) {
    const std::size_t slice = slices ? slices.Holding(first) : 0;
    const std::size_t stop = slices ? std::min(end, (slice + 1) * slices.Length()) : end;
    if (!slices || !slices.IsDirty(slice)) object.Trace(renewer, first, stop - first);
    first = stop;
  }
  renewer.Flush();
}

bool Sightings::Excuses(const Record& record, const Slot& slot) const {
  if (!Issued(slot.epoch)) return false;
  if (!record.complete) return true;
  const Sighting* sighting = record.Find(BlockOf(slot.bits).Begin());
  return sighting != nullptr && slot.epoch + 1 >= sighting->since;
}

const Accessor* Sightings::HolderOf(const Slot& slot) {
  const Accessor* holder = pools_.FindBlock(reinterpret_cast<Address>(&slot));
  return holder != nullptr && holder->IsObject() ? holder : nullptr;
}

void Sightings::ReportTraced(const Slot& slot) {
  const Accessor* holder = HolderOf(slot);
  const std::string_view name = holder != nullptr ? holder->Type().info->name : "a container";
  if (!Issued(slot.epoch)) {
    Fatal({name, " holds an ObjectPtr into another heap. Use a RootPtr between heaps."});
  }
  Fatal({name,
         " holds a copy of an ObjectPtr that the collector could not see at an earlier safe "
         "point. Keep the original in a RootPtr, or in a member that MEMORY_REFLECT lists."});
}

void Sightings::CheckUse(const Slot& slot, std::string_view target_type) {
  if (slot.epoch == epoch_ || Excuses(*current_, slot)) return;
  pools_.Lock().lock();  // Every way on from here stops the program.
  const Accessor* holder = HolderOf(slot);
  if (holder == nullptr) {
    Fatal({"an ObjectPtr<", target_type,
           "> was kept where the collector could not see it at a safe point. Keep it in a "
           "RootPtr, or in a member that MEMORY_REFLECT lists; hold the owner of a borrowed "
           "container in a local, with KeepAlive."});
  }
  const TypeInfo& type = *holder->Type().info;
  bool listed = false;
  SlotVisitor search([&](const Slot& traced) { listed |= &traced == &slot; });
  holder->Trace(search);
  search.Flush();
  if (listed && !holder->Has(pools_.OpenBit())) {
    Fatal({"an ObjectPtr<", target_type, "> in ", type.name,
           " was reached by a raw pointer that the collector could not see. Hold the object with "
           "a PinnedPtr, and step through an array only by [], iterators or data()."});
  }
  if (listed) ReportTraced(slot);
  if (type.name.find("(lambda at ") != std::string_view::npos ||
      type.name.find("<lambda(") != std::string_view::npos) {
    Fatal({"a lambda captured an ObjectPtr<", target_type,
           ">, which the collector could not see. Pass it to the lambda with Bind."});
  }
  const Address first = reinterpret_cast<Address>(holder->Element(0));
  const std::string offset = std::to_string((reinterpret_cast<Address>(&slot) - first) % type.size);
  Fatal({type.name, " has an ObjectPtr<", target_type, "> at offset ", offset,
         " that the collector could not see. Add that member to MEMORY_REFLECT."});
}

#endif

}  // namespace Memory::Internal
