#pragma once

#include <pthread.h>

#include <chrono>
#include <cstdint>
#include <mutex>

namespace Models {

// Notices when one operation of a program does not end. It counts the runner's processor time, so a
// busy machine is not a hang, and it is a thread, so its report may allocate.
class Watchdog {
 public:
  // This process's, started on first use and never stopped. `on_hang` runs on the watchdog's
  // thread, and End() waits for it.
  static Watchdog& Get(void (*on_hang)(pthread_t runner));

  void Begin(std::chrono::milliseconds limit);
  void End();

 private:
  explicit Watchdog(void (*on_hang)(pthread_t runner));
  void Watch();

  void (*const on_hang_)(pthread_t runner);
  std::mutex mutex_;
  bool running_ = false;
  uint64_t runs_ = 0;
  pthread_t runner_ = {};
  std::chrono::milliseconds limit_ = {};
};

}  // namespace Models
