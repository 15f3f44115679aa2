#include "collector/state/Stamps.h"

#include <algorithm>
#include <atomic>
#include <string>

#include "heap/OldPlaces.h"

namespace Memory::Internal {
namespace {

constexpr std::uint64_t kFirstStamp = 0x1D5A93C700;  // Unlike a program's own numbers.
// Zero is left for a thread with no heap.
constexpr std::uint64_t kHeapNumbers = ~std::uint64_t{0} / Detail::kStampsPerHeap;
constinit std::atomic<std::uint64_t> heaps_made = 0;

bool IsLambda(const TypeInfo& type) {
  return type.name.find("(lambda at ") != std::string_view::npos ||
         type.name.find("<lambda(") != std::string_view::npos;
}

}  // namespace

Stamps::Stamps(PoolManager& pools)
    : pools_(pools),
      heap_number_(1 + heaps_made.fetch_add(1, std::memory_order_relaxed) % kHeapNumbers),
      current_(StrayStamp() + kFirstStamp),
      oldest_{current_, current_},
      oldest_before_(oldest_),
      on_stack_(pools.Faults()) {}

void Stamps::EndMarking(bool young, bool saw_all) {
  oldest_before_ = oldest_;
  missed_new_targets_ = young && (missed_new_targets_ || !saw_all);
  if (!young) oldest_[0] = current_;
  if (!missed_new_targets_) oldest_[Detail::kStampOfNewTarget] = current_;
}

void Stamps::BeginStackScan() {
  on_stack_.Truncate(0);
  on_stack_is_whole_ = true;
}

void Stamps::NoteOnStack(Address place_or_block) {
  if (kChecked && !on_stack_.Push(place_or_block)) on_stack_is_whole_ = false;
}

void Stamps::EndStackScan() { std::ranges::sort(on_stack_.Items()); }

bool Stamps::IsStray(const Slot& slot) const {
  if (!kChecked || IsRecent(StampOf(slot), oldest_)) return false;
  if (StampOf(slot) == StrayStamp()) return true;
  return on_stack_is_whole_ &&
         !std::ranges::binary_search(on_stack_.Items(), reinterpret_cast<Address>(&slot)) &&
         !std::ranges::binary_search(on_stack_.Items(), BlockOf(slot.bits).Begin());
}

std::uint64_t Stamps::ForCopyOf(const Slot& slot) const {
  return IsStray(slot) ? StrayStamp() : std::max(StampOf(slot), current_);
}

const Accessor* Stamps::HolderOf(const Slot& slot) {
  const Accessor* holder = pools_.FindBlock(reinterpret_cast<Address>(&slot));
  return holder != nullptr && holder->IsObject() ? holder : nullptr;
}

void Stamps::ReportTraced(const Slot& slot) {
  CheckNotFromOldPlace(StampOf(slot));
  const Accessor* holder = HolderOf(slot);
  const std::string_view name = holder != nullptr ? holder->Type().info->name : "a container";
  if (!Issued(StampOf(slot))) {
    Fatal({name, " holds an ObjectPtr into another heap. Use a RootPtr between heaps."});
  }
  Fatal({name,
         " holds a copy of an ObjectPtr that the collector could not see at an earlier safe "
         "point. Keep the original in a RootPtr, or in a member that MEMORY_REFLECT lists."});
}

void Stamps::ReportUse(const Slot& slot, std::string_view target_type) {
  pools_.Lock().AssertExclusive();
  const Accessor* holder = HolderOf(slot);
  if (holder == nullptr) {
    Fatal({"an ObjectPtr<", target_type,
           "> was kept where the collector could not see it at a safe point. Keep it in a "
           "RootPtr, in a local, or in a member that MEMORY_REFLECT lists."});
  }
  const TypeInfo& type = *holder->Type().info;
  bool listed = false;
  SlotVisitor search([&](const Slot& traced) { listed |= &traced == &slot; });
  holder->Trace(search);
  search.Flush();
  if (listed) ReportTraced(slot);
  if (IsLambda(type)) {
    Fatal({"a lambda captured an ObjectPtr<", target_type,
           ">, which the collector could not see. Pass it to the lambda with Bind."});
  }
  const auto first = reinterpret_cast<Address>(holder->Element(0));
  const std::string offset = std::to_string((reinterpret_cast<Address>(&slot) - first) % type.size);
  Fatal({type.name, " has an ObjectPtr<", target_type, "> at offset ", offset,
         " that the collector could not see. Add that member to MEMORY_REFLECT."});
}

}  // namespace Memory::Internal
