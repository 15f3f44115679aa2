#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "collector/Heap.h"
#include "collector/Marker.h"

namespace Memory::Internal {

// The conservative part of a collection: any word of the stack may be a pointer.
class Stack {
 public:
  explicit Stack(Heap& heap) : heap_(heap) {}

  void Inject(std::span<const std::uintptr_t> words) { injected_ = words; }

  // Runs one safe point. With `scan` off, the stack is taken to be empty.
  void DuringSafePoint(bool scan, Callback<> body);

  // Blackens what the stack names: the program reaches those objects with no barrier.
  void OpenNamed(Marker& marker);
  void PinNamed();

 private:
  void ForEachWord(Callback<Address> visit);
  void ForEachNamedBlock(Address word, Callback<Accessor&, Address> visit);

  Heap& heap_;
  std::optional<std::span<const std::uintptr_t>> injected_;
  Address lowest_ = 0;
  bool scan_ = false;
};

}  // namespace Memory::Internal
