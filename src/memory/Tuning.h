#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

// The collector's settings and phases, as the test-bed names them. Other programs need none of
// this.
namespace Memory {

// Takes the place of the OS and the clock in the handshake between threads, so that a test chooses
// the interleaving. No lock is held in Yield or Wait.
class Scheduler {
 public:
  // The calling thread is about to take one indivisible step of the handshake, or to resume
  // collecting beside other threads. Any other thread may run first.
  virtual void Yield() = 0;
  // The calling thread can do nothing until the next Notify. False says that its time ran out.
  virtual bool Wait(bool may_time_out) = 0;
  // Every waiting thread may look again. It must not switch threads.
  virtual void Notify() = 0;

 protected:
  ~Scheduler() = default;
};

// A tuned heap ignores MEMORY_STRESS and numbers its objects from one, so that runs repeat.
struct Tuning {
  std::size_t pool_bytes = 65536;  // A multiple of 8, from 256 to 65536.
  std::size_t worklist_limit = std::numeric_limits<std::size_t>::max();
  std::size_t slice_bytes = 256;  // Of a large array; a slice is at least one element.
  bool quarantine = false;        // Never reuse a gap, and reuse a pool as late as possible.
  bool keep_pages = false;        // Skip the system call that returns a pool's pages.
  Scheduler* scheduler = nullptr;
  // The work, in pointers and objects, that a pause may spend on tracing every holder again.
  std::size_t rescan_limit = 65536;
  std::uint64_t first_serial = 1;
  std::uint64_t first_epoch = 1;  // Tags repeat after 251 epochs.
};

enum class Phase : std::uint8_t { kIdle, kRoots, kMark, kWeak, kDestroy, kSweep, kMove, kRelease };

// Which pools a cycle evacuates.
enum class MovePolicy : std::uint8_t {
  kNone,
  kSparse,    // Under half full: what a busy program's steps use.
  kThorough,  // Under seven eighths full: what Collect and an idle program's steps use.
  kAll,
};

}  // namespace Memory
