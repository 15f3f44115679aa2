#pragma once

#include <cstdint>

#include "collector/Pointers.h"
#include "heap/PoolManager.h"
#include "heap/Slices.h"
#include "reflection/Layout.h"

namespace Memory::Internal {

// The checked build's test for a pointer that the collector missed. Each cycle has an epoch, and
// stamps it on every pointer that it traces. Locals cannot be stamped, so the blocks that the
// stack named are remembered instead. A pointer with neither excuse is a stray.
class Sightings {
 public:
  explicit Sightings(PoolManager& pools);

  [[nodiscard]] std::uint64_t Epoch() const { return epoch_; }
  [[nodiscard]] bool Issued(std::uint64_t epoch) const {
    return epoch >> kHeapShift == heap_number_;
  }
  // All that this heap has stamped, by which an ObjectPtr is known among unreflected words.
  [[nodiscard]] Reflection::WordRange Epochs() const {
    const std::uint64_t first = heap_number_ << kHeapShift | kFirstEpoch;
    return {first, epoch_ - first + 1};
  }

  // Called in this order as a cycle begins.
  void BeginEpoch();
  void NoteOnStack(const Accessor& block);
  void EndStackScan();

  // Stamps a pointer that tracing found; stops the program if it is a stray.
  void Stamp([[maybe_unused]] Slot& slot) {
#if MEMORY_CHECKED
    if (epoch_ - slot.epoch > 1 && !Excuses(*previous_, slot)) [[unlikely]]
      ReportTraced(slot);
    slot.epoch = epoch_;
#endif
  }

  // Cycles pass a closed object by, so its stamps grow old. These renew them before it is scanned
  // or opened, and stop the program if it was written to while closed. They pass over what is not
  // closed.
  void Renew([[maybe_unused]] const Accessor& object) {
    if constexpr (kChecked) RenewClosed(object, 0, object.Count());
  }
  void RenewSlice([[maybe_unused]] const Accessor& array, [[maybe_unused]] std::size_t slice) {
    if constexpr (kChecked)
      RenewClosed(array, slice * Slices(array).Length(), Slices(array).Length());
  }
  void RenewElement([[maybe_unused]] const Accessor& array, [[maybe_unused]] std::size_t index) {
    if constexpr (kChecked) RenewClosed(array, index, 1);
  }

#if MEMORY_CHECKED
  // Stops the program if it is about to use a stray.
  void CheckUse(const Slot& slot, std::string_view target_type);
#endif

 private:
  static constexpr int kHeapShift = 40;
  static constexpr std::uint64_t kFirstEpoch = 0x1D5A93C701;  // Unlike a program's own numbers.

  struct Sighting {
    Address block;
    std::uint64_t since;  // The first epoch of an unbroken run in which the stack named it.
  };
  struct Record {
    ScratchList<Sighting> blocks;  // In address order.
    bool complete = true;  // If memory ran out, every pointer gets the benefit of the doubt.

    [[nodiscard]] const Sighting* Find(Address block) const;
  };

  void RenewClosed(const Accessor& object, std::size_t first, std::size_t count);

#if MEMORY_CHECKED
  [[nodiscard]] bool Excuses(const Record& record, const Slot& slot) const;
  [[noreturn]] void ReportTraced(const Slot& slot);
  const Accessor* HolderOf(const Slot& slot);
#endif

  [[maybe_unused]] PoolManager& pools_;
  const std::uint64_t heap_number_;
  std::uint64_t epoch_;
  Record records_[2];
  Record* current_ = &records_[0];
  Record* previous_ = &records_[1];
};

}  // namespace Memory::Internal
