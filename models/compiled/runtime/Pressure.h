#pragma once

// What gives the collector work: garbage, and a second thread.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <functional>
#include <thread>

#include "memory/Memory.h"
#include "models/compiled/runtime/Driver.h"

namespace Support {

// Its bytes are neither an object's number nor an address, so reading them by mistake shows.
template <std::size_t Size>
struct Junk {
  Junk() { std::memset(bytes, 0x5A, Size); }
  char bytes[Size];
};

// Small objects come first, to fill the gaps that the last cycle left.
[[gnu::noinline]] inline void MakeGarbage(std::size_t bytes) {
  constexpr std::size_t kSmall = 24;
  constexpr std::size_t kLarge = 2000;
  constexpr std::size_t kInSmallObjects = 16 << 10;
  std::size_t made = 0;
  for (; made < bytes && made < kInSmallObjects; made += kSmall)
    (void)Memory::MakePtr<Junk<kSmall>>();
  for (; made < bytes; made += kLarge) (void)Memory::MakePtr<Junk<kLarge>>();
}

inline void Garbage(std::size_t bytes, int line = __builtin_LINE()) {
  MakeGarbage(GarbageAllowed(bytes, line));
}

inline Memory::RootPtr<char[]> hoard;

// Garbage that first grows old, which is what makes a full cycle due.
inline void Hoard(std::size_t bytes, int line = __builtin_LINE()) {
  if (const std::size_t allowed = GarbageAllowed(bytes, line)) {
    hoard = Memory::MakeArray<char>(allowed);
  }
}

// Work that takes long enough to need a step of its own.
[[gnu::noinline]] inline long Slowly(long value, int line = __builtin_LINE()) {
  Garbage(std::size_t{1} << 20, line);
  if (MayCollect(line)) Memory::Step(std::chrono::milliseconds(1));
  return value;
}

struct Link {
  long number;
  Memory::ObjectPtr<Link> next;
  MEMORY_REFLECT(Link, number, next);
  MEMORY_MOVABLE(Link);
};

// Allocates and collects until `done`, and checks a list that only its own stack holds.
inline void Churn(const std::atomic<bool>& done) {
  constexpr long kMostRounds = 12;
  Memory::ObjectPtr<Link> list;
  long rounds = 0;
  while (Collects() && rounds < kMostRounds && (rounds == 0 || !done)) {
    list = Memory::MakePtr<Link>(++rounds, list);
    MakeGarbage(std::size_t{1} << 20);
    if (rounds % 3 == 1) {
      Memory::Collect();
    } else {
      Memory::Step(std::chrono::microseconds(300));
    }
  }
  for (; rounds > 0; --rounds, list = list->next) {
    if (!list || list->number != rounds) Fail("output", "a thread lost a link of its own list");
  }
}

// Runs `first` on this thread and `second` on a new one. Both may use the caller's locals.
inline void RunTogether(const std::function<void()>& first, const std::function<void()>& second) {
  std::atomic<bool> joined = false;
  std::thread thread([&] {
    const Memory::ThreadScope scope;
    joined = true;
    second();
  });
  {
    const Memory::BlockingScope waiting;
    while (!joined) std::this_thread::yield();
  }
  first();
  const Memory::BlockingScope waiting;
  thread.join();
}

// Runs `work` while another thread collects. With `elsewhere`, the new thread does the work and
// this one collects. The closure stays on the caller's stack, as what it captures requires.
template <class Work>
void BesideCollector(bool elsewhere, const Work& work) {
  std::atomic<bool> done = false;
  const std::function<void()> worker = [&] {
    work();
    done = true;
  };
  const std::function<void()> collector = [&] { Churn(done); };
  RunTogether(elsewhere ? collector : worker, elsewhere ? worker : collector);
}

// Stands for a call that blocks.
inline void Block() {
  const Memory::BlockingScope blocked;
  std::this_thread::sleep_for(std::chrono::microseconds(50));
}

}  // namespace Support
