#include "collector/threads/ParkedStack.h"

#include "collector/Pointers.h"
#include "collector/threads/FiberTable.h"

namespace Memory::Internal {
namespace {

void VisitIfInArena(std::uintptr_t word, Callback<Address> visit) {
  const Address address = AddressOf(word);
  if (Arena::Contains(address) || Arena::Contains(address - 1)) visit(address);
}

LiveStack RunningStack(Address lowest) {
  return LiveStack({lowest, FiberTable::TopOfStackAround(lowest)});
}

void VisitArenaWords(const LiveStack& stack, Callback<Address> visit) {
  stack.ForEachWord([&](std::uintptr_t word) { VisitIfInArena(word, visit); });
}

}  // namespace

void ForEachArenaWord(const InjectedStack& injected, Address lowest, Callback<Address> visit) {
  if (!injected.has_value()) return VisitArenaWords(RunningStack(lowest), visit);
  for (const std::uintptr_t word : *injected) VisitIfInArena(word, visit);
}

bool ParkedStack::Capture(const InjectedStack& injected, Address lowest) {
  bool complete = true;
  words_.Truncate(0);
  Internal::ForEachArenaWord(injected, lowest,
                             [&](Address word) { complete &= words_.Push(word); });
  live_ = injected.has_value() ? std::nullopt : std::optional(RunningStack(lowest));
  return complete;
}

void ParkedStack::ForEachArenaWord(Callback<Address> visit) const {
  for (const Address word : words_.Items()) visit(word);
  if (live_.has_value()) VisitArenaWords(*live_, visit);
}

}  // namespace Memory::Internal
