#pragma once

#include "collector/stacks/ParkedStack.h"

namespace Memory::Internal {

// The stacks that one heap scans: the collecting thread's, and those that are parked.
class Stacks {
 public:
  void Add(ParkedStack& parked) { parked_.PushFront(parked); }
  void Remove(ParkedStack& parked) { parked_.Remove(parked); }

  // The heap is ending under them.
  void ForgetFibers() {
    for (ParkedStack* stack = parked_.First(); stack != nullptr; stack = Parked::Next(*stack)) {
      if (std::exchange(stack->heap, nullptr) != nullptr) parked_.Remove(*stack);
    }
  }

  // The collecting thread's stack, for one safe point. A `lowest` of zero leaves it out.
  void SetOwn(const InjectedStack& injected, Address lowest) {
    injected_ = injected;
    lowest_ = lowest;
  }

  // The world must be stopped.
  void ForEachAddress(AddressVisitor visit) const {
    if (lowest_ != 0) ForEachAddressOnStack(injected_, lowest_, visit);
    for (ParkedStack* stack = parked_.First(); stack != nullptr; stack = Parked::Next(*stack)) {
      stack->ForEachAddress(visit);
    }
  }

 private:
  using Parked = List<ParkedStack, &ParkedStack::links>;

  Parked parked_;
  InjectedStack injected_;
  Address lowest_ = 0;
};

}  // namespace Memory::Internal
