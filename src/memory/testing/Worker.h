#pragma once

#include <string_view>
#include <thread>

#include "memory/Memory.h"

namespace Memory::Testing {

// A thread that is joined to its maker's heap. Its end waits for the thread, blocked.
class Worker {
 public:
  template <class Work>
  explicit Worker(Work work, std::string_view name = {})
      : thread_([&heap = GetCollector(), work, name] {
          const ThreadScope scope(heap, name);
          work();
        }) {}
  ~Worker() {
    const BlockingScope blocking;
    thread_.join();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

 private:
  std::thread thread_;
};

}  // namespace Memory::Testing
