#include "collector/cycle/Opener.h"

namespace Memory::Internal {

void Opener::Open(Accessor& object) {
  const Word open_bit = heap_.pools.OpenBit();
  if (heap_.pools.IsMarking()) marker_.Blacken(object);
  if (object.Has(open_bit)) return;
  heap_.sightings.Renew(object);
  object.Set(open_bit);
  heap_.open_log.Add(object);
}

void Opener::OpenElement(Accessor& array, std::size_t index) {
  const Slices slices(array);
  if (!slices || !array.Type().holds_pointers || array.Has(heap_.pools.OpenBit())) {
    Open(array);
    return;
  }
  const std::size_t slice = slices.Holding(index);
  if (heap_.pools.IsMarking()) marker_.BlackenSlice(array, slice);

  Pool& pool = slices.GetPool();
  if (pool.opened_in.load(std::memory_order_relaxed) != heap_.pools.Epoch()) {
    heap_.open_log.Add(array);
    pool.opened_slices = 0;
    pool.opened_in.store(heap_.pools.Epoch(), std::memory_order_relaxed);
  }
  if (slices.IsDirty(slice)) return;
  heap_.sightings.RenewSlice(array, slice);
  Tenure::Set(slices.Bit(slice));

  // A program that is going through the array gets the inline path back. The checked build would
  // have to stamp all the rest in one piece.
  constexpr std::size_t kShareThatOpensAll = 8;
  const bool much_used = ++pool.opened_slices * kShareThatOpensAll > slices.Count();
  if (much_used && !kChecked && !heap_.pools.IsMarking()) Open(array);
}

}  // namespace Memory::Internal
