#pragma once

#include <cstdint>

#include "memory/Casts.h"

namespace Memory::Testing {

// Wipes the frames of functions that have returned, whose residue could name an object.
[[gnu::noinline, gnu::no_sanitize_address]] inline void ScrubStack() {
  std::uintptr_t words[4096] = {};
  KeepAlive(words);
}

// Gives what `make` returns, and leaves no other trace of the objects that it makes.
template <class Make>
[[gnu::noinline]] auto Only(Make make) {
  return make();
}

}  // namespace Memory::Testing
