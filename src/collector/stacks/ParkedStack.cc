#include "collector/stacks/ParkedStack.h"

#include "collector/stacks/FiberTable.h"
#include "heap/Arena.h"

namespace Memory::Internal {
namespace {

// A pointer into the arena may carry a tag. Any other is a plain address, and not a small number.
void VisitIfAddress(std::uintptr_t word, Address where, AddressVisitor visit) {
  constexpr AddressRange kMappable{Address{1} << 16, Address{1} << 47};
  const Address address = Detail::AddressOf(word);
  if (kMappable.Contains(word) || Arena::Contains(address) || Arena::Contains(address - 1)) {
    visit(address, where);
  }
}

LiveStack RunningStack(Address lowest) {
  return LiveStack({lowest, FiberTable::TopOfStackAround(lowest)});
}

void VisitAddresses(const LiveStack& stack, AddressVisitor visit) {
  stack.ForEachWord(Arena::Used(), [&](std::uintptr_t word, Address where) {
    VisitIfAddress(word, where, visit);
  });
}

}  // namespace

void ForEachAddressOnStack(const InjectedStack& injected, Address lowest, AddressVisitor visit) {
  if (!injected.has_value()) return VisitAddresses(RunningStack(lowest), visit);
  for (const std::uintptr_t word : *injected) VisitIfAddress(word, kInjectedWord, visit);
}

bool ParkedStack::Capture(const InjectedStack& injected, Address lowest) {
  bool complete = true;
  words_.Truncate(0);
  ForEachAddressOnStack(injected, lowest, [&](Address address, Address /*where*/) {
    complete &= words_.Push(address);
  });
  live_ = injected.has_value() ? std::nullopt : std::optional(RunningStack(lowest));
  return complete;
}

void ParkedStack::ForEachAddress(AddressVisitor visit) const {
  for (const Address word : words_.Items()) {
    visit(word, live_.has_value() ? kCopiedWord : kInjectedWord);
  }
  if (live_.has_value()) VisitAddresses(*live_, visit);
}

}  // namespace Memory::Internal
