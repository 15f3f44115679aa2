#include "collector/Stack.h"

namespace Memory::Internal {

void Stack::DuringSafePoint(bool scan, Callback<> body) {
  scan_ = scan;
  WithRegistersOnStack([&](Address lowest) {
    lowest_ = lowest;
    body();
  });
}

void Stack::ForEachWord(Callback<Address> visit) {
  if (!scan_) return;
  const auto filter = [&](std::uintptr_t word) {
    const Address address = AddressOf(word);
    if (Arena::Contains(address) || Arena::Contains(address - 1)) visit(address);
  };
  if (injected_.has_value()) {
    for (const std::uintptr_t word : *injected_) filter(word);
  } else {
    ForEachStackWord(lowest_, filter);
  }
}

// A word names the block that it points into, and the block that it points just past.
void Stack::ForEachNamedBlock(Address word, Callback<Accessor&, Address> visit) {
  for (const Address address : {word, word - 1}) {
    Accessor* block = heap_.pools.FindBlock(address);
    if (block != nullptr && !block->IsGap()) visit(*block, address);
  }
}

void Stack::OpenNamed(Marker& marker) {
  // An element's reference opens its own slice; only data() gives the run of the whole array.
  const auto open = [&](Accessor& object, Address address) {
    if (heap_.pools.SliceLength(object) == 0 || object.Array().exposed) {
      marker.Open(object);
      return;
    }
    marker.Shade(object);
    const auto first = reinterpret_cast<Address>(object.Element(0));
    if (address >= first) marker.OpenElement(object, (address - first) / object.Type().info->size);
  };

  ForEachWord([&](Address word) {
    ForEachNamedBlock(word, [&](Accessor& block, Address address) {
      heap_.sightings.NoteOnStack(block);
      if (block.IsObject()) {
        open(block, address);
        return;
      }
      // The local cannot be updated, so its relic stays; the markers between need not.
      Marks::Set(block.Begin());
      if (!block.IsMarker()) return;
      Accessor& object = block.Current();
      block.Keep(object);
      marker.Open(object);
    });
    // KeepAlive(root) leaves the root's cell on the stack.
    if (Cell* cell = heap_.roots.Find(word); cell != nullptr) {
      marker.Shade(cell->bits);
      if (HasTarget(cell->bits)) open(BlockOf(cell->bits), 0);
    }
  });
  heap_.sightings.EndStackScan();
}

void Stack::PinNamed() {
  ForEachWord([&](Address word) {
    ForEachNamedBlock(
        word, [](Accessor& block, Address /*address*/) { block.Current().Set(Accessor::kPinned); });
  });
}

}  // namespace Memory::Internal
