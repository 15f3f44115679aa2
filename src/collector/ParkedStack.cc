#include "collector/ParkedStack.h"

#include "collector/FiberTable.h"
#include "collector/Pointers.h"

namespace Memory::Internal {

void ForEachArenaWord(const InjectedStack& injected, Address lowest, Callback<Address> visit) {
  const auto filter = [&](std::uintptr_t word) {
    const Address address = AddressOf(word);
    if (Arena::Contains(address) || Arena::Contains(address - 1)) visit(address);
  };
  if (injected.has_value()) {
    for (const std::uintptr_t word : *injected) filter(word);
  } else {
    ForEachStackWord(lowest, FiberTable::TopOfStackAround(lowest), filter);
  }
}

bool ParkedStack::Capture(const InjectedStack& injected, Address lowest) {
  bool complete = true;
  words_.Truncate(0);
  ForEachArenaWord(injected, lowest, [&](Address word) { complete &= words_.Push(word); });
  return complete;
}

}  // namespace Memory::Internal
