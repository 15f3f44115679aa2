#pragma once

#include <cstdint>

#include "collector/Heap.h"
#include "collector/cycle/Marker.h"
#include "collector/cycle/Opener.h"
#include "collector/threads/ParkedStack.h"

namespace Memory::Internal {

// The conservative part of a collection: any word of a stack may be a pointer. The stacks are the
// collecting thread's, and those that are parked.
class Stack {
 public:
  explicit Stack(Heap& heap) : heap_(heap) {}

  void Add(ParkedStack& parked) { parked_.PushFront(parked); }
  void Remove(ParkedStack& parked) { parked_.Remove(parked); }
  void ForgetFibers();  // The heap is ending under them.

  // The collecting thread's stack, for one safe point. A `lowest` of zero leaves it out.
  void SetOwn(const InjectedStack& injected, Address lowest) {
    injected_ = injected;
    lowest_ = lowest;
  }

  // Opens what the stacks name: the program reaches those objects with no barrier.
  void OpenNamed(Marker& marker, Opener& opener);
  // Keeps what the stacks name from moving, and a marker from being freed by a force-update.
  void PinNamed();
  void ForEachNamed(Callback<Accessor&> visit);

 private:
  using ParkedStacks = List<ParkedStack, &ParkedStack::links>;

  void ForEachWord(Callback<Address> visit);
  void ForEachNamedBlock(Address word, Callback<Accessor&, Address> visit);

  Heap& heap_;
  ParkedStacks parked_;
  InjectedStack injected_;
  Address lowest_ = 0;
};

}  // namespace Memory::Internal
