#include "collector/threads/PutOffCalls.h"

#include <algorithm>
#include <cstdlib>

#include "heap/Assert.h"
#include "heap/CallStack.h"

namespace Memory::Internal {
namespace {

using Detail::PutOffCall;
using Detail::thread_state;

// A call for which there was no room is taken never to be left.
PutOffCall Innermost() {
  MEMORY_ASSERT(thread_state.put_off_depth != 0, "no call is putting off safe points");
  const unsigned index = thread_state.put_off_depth - 1;
  return index < thread_state.put_off_capacity ? thread_state.put_off_calls[index] : PutOffCall{};
}

}  // namespace

PutOffCalls::PutOffCalls()
    : outer_calls_(thread_state.put_off_calls),
      outer_capacity_(thread_state.put_off_capacity),
      outer_depth_(std::exchange(thread_state.put_off_depth, 0)) {
  thread_state.put_off_calls = first_.data();
  thread_state.put_off_capacity = static_cast<unsigned>(first_.size());
}

PutOffCalls::~PutOffCalls() {
  if (thread_state.put_off_calls != first_.data()) std::free(thread_state.put_off_calls);
  thread_state.put_off_calls = outer_calls_;
  thread_state.put_off_capacity = outer_capacity_;
  thread_state.put_off_depth = outer_depth_;
}

// Not `new`, which the program may have replaced.
bool PutOffCalls::Grow() {
  const unsigned capacity = thread_state.put_off_capacity;
  if (thread_state.put_off_depth != capacity) return false;
  auto* grown = static_cast<PutOffCall*>(std::malloc(sizeof(PutOffCall) * 2 * capacity));
  if (grown == nullptr) return false;
  PutOffCall* const old = std::exchange(thread_state.put_off_calls, grown);
  std::copy_n(old, capacity, grown);
  if (old != first_.data()) std::free(old);
  thread_state.put_off_capacity = 2 * capacity;
  return true;
}

void* PutOffCalls::InnermostUnbuilt() { return Innermost().unbuilt; }

bool PutOffCalls::InnermostWasLeft() {
  const PutOffCall call = Innermost();
  return call.frame != nullptr && !MayBeInsideCall(call.frame, call.return_address);
}

}  // namespace Memory::Internal
