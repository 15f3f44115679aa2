// Each case must fail to compile; RefusalsTest.sh holds the messages.

#include "allocator/Allocator.h"

struct Incomplete;
struct NoVirtualDestructor {
  virtual void Update();
};

void Misuse([[maybe_unused]] Incomplete* incomplete, [[maybe_unused]] NoVirtualDestructor* base) {
#if ARRAY
  (void)Memory::xnew<int[3]>();
#elif INCOMPLETE
  Memory::xdelete(incomplete);
#elif UNTYPED
  Memory::xdelete(xxalloc(1));
#elif POLYMORPHIC
  Memory::xdelete(base);
#endif
}
