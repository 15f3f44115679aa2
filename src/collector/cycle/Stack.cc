#include "collector/cycle/Stack.h"

namespace Memory::Internal {

void Stack::ForgetFibers() {
  for (ParkedStack* parked = parked_.First(); parked != nullptr;
       parked = ParkedStacks::Next(*parked)) {
    if (std::exchange(parked->heap, nullptr) != nullptr) parked_.Remove(*parked);
  }
}

void Stack::ForEachWord(Callback<Address> visit) {
  if (lowest_ != 0) ForEachArenaWord(injected_, lowest_, visit);
  for (ParkedStack* parked = parked_.First(); parked != nullptr;
       parked = ParkedStacks::Next(*parked)) {
    parked->ForEachArenaWord(visit);
  }
}

// A word names the block that it points into, and the block that it points just past.
void Stack::ForEachNamedBlock(Address word, Callback<Accessor&, Address> visit) {
  for (const Address address : {word, word - 1}) {
    Accessor* block = heap_.pools.FindBlock(address);
    if (block != nullptr && !block->IsGap()) visit(*block, address);
  }
}

void Stack::OpenNamed(Marker& marker, Opener& opener) {
  // An element's reference opens its own slice; only data() gives the run of the whole array.
  const auto open = [&](Accessor& object, Address address) {
    if (!Slices(object) || Arena::SlotOf(object.Begin()).exposed) {
      opener.Open(object);
      return;
    }
    marker.Shade(object);
    const auto first = reinterpret_cast<Address>(object.Element(0));
    if (address >= first) opener.OpenElement(object, (address - first) / object.Type().info->size);
  };

  ForEachWord([&](Address word) {
    ForEachNamedBlock(word, [&](Accessor& block, Address address) {
      heap_.sightings.NoteOnStack(block);
      if (block.IsObject()) {
        open(block, address);
        return;
      }
      // The local cannot be updated, so its relic stays; the markers between need not.
      if (!heap_.pools.IsExempt(block.Begin())) Marks::Set(block.Begin());
      if (!block.IsMarker()) return;
      Accessor& object = block.Current();
      block.Keep(object);
      opener.Open(object);
    });
    // KeepAlive(root) leaves the root's cell on the stack.
    if (Cell* cell = heap_.roots.Find(word); cell != nullptr) {
      marker.Shade(*cell);
      if (HasTarget(cell->Bits())) open(BlockOf(cell->Bits()), 0);
    }
  });
  heap_.sightings.EndStackScan();
}

void Stack::ForEachNamed(Callback<Accessor&> visit) {
  ForEachWord([&](Address word) {
    ForEachNamedBlock(word, [&](Accessor& block, Address /*address*/) { visit(block); });
  });
}

void Stack::PinNamed() {
  ForEachNamed([](Accessor& block) {
    block.Current().Set(Accessor::kPinned);
    if (block.IsMarker()) block.Keep();
  });
}

}  // namespace Memory::Internal
