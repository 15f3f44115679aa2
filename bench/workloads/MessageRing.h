#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "bench/Workload.h"
#include "bench/heaps/Heap.h"

namespace Bench {

struct Message BENCH_MANAGED(Message) {
  explicit Message(std::uint64_t serial) { words.fill(serial); }

  std::array<std::uint64_t, 128> words;
  BENCH_DATA(Message, words);
};

// Each message of 1 KiB replaces the oldest, so none dies young.
inline Result MessageRing(Load load) {
  constexpr std::size_t kBatch = 100;
  Timer timer(load.count);
  Array<Ptr<Message>> ring = MakeArray<Ptr<Message>>(load.size);
  std::uint64_t sent = 0;
  for (std::size_t batch = 0; batch < load.count; ++batch) {
    for (std::size_t left = kBatch; left != 0; --left, ++sent) {
      ring[sent % load.size] = Make<Message>(sent);
    }
    SafePoint();
    timer.EndUnit();
  }
  Result result = timer.Stop();

  for (std::uint64_t serial = sent - std::min(sent, load.size); serial < sent; ++serial) {
    for (const std::uint64_t word : ring[serial % load.size]->words) {
      result.correct &= word == serial;
      result.checksum += word;
    }
  }
  return result;
}

}  // namespace Bench
