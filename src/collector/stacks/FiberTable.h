#pragma once

#include "heap/CallStack.h"

namespace Memory::Internal {

class ParkedStack;

// The fibers' stacks of the whole process.
class FiberTable {
 public:
  static void Add(AddressRange bounds);
  // Gives what the fiber left behind, if it was parked.
  static ParkedStack* Remove(Address low);
  // Does nothing on a thread's own stack.
  static void NoteParked(Address on_stack, ParkedStack* parked);

  // Of a fiber's stack, or the calling thread's own. Stops the program if it is neither.
  static Address TopOfStackAround(Address address);
};

}  // namespace Memory::Internal
