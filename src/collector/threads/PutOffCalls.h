#pragma once

#include <array>

#include "memory/PutOff.h"

namespace Memory::Internal {

// The calls that put off one membership's safe points. They are kept off the stack, so that they
// can still be read after a longjmp has left them.
class PutOffCalls {
 public:
  PutOffCalls();   // Becomes the calling thread's list.
  ~PutOffCalls();  // Puts the one before it back.
  PutOffCalls(const PutOffCalls&) = delete;
  PutOffCalls& operator=(const PutOffCalls&) = delete;

  // Whether the membership outside this one was inside such a call when this one began.
  [[nodiscard]] bool InterruptsACall() const { return outer_depth_ != 0; }
  // These are for the calling thread's list. False when memory has run out.
  [[nodiscard]] bool Grow();
  // Of the innermost call: the payload that it is building or null, and whether a longjmp left it.
  [[nodiscard]] static void* InnermostUnbuilt();
  [[nodiscard]] static bool InnermostWasLeft();

 private:
  Detail::PutOffCall* const outer_calls_;
  const unsigned outer_capacity_;
  const unsigned outer_depth_;
  std::array<Detail::PutOffCall, 8> first_;
};

}  // namespace Memory::Internal
