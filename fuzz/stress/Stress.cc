#include "fuzz/stress/Stress.h"

#include <iostream>
#include <thread>
#include <vector>

#include "fuzz/stress/Worker.h"

namespace Stress {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kHangLimit{120};
// So that a slow machine runs longer, and does not pass by doing nothing.
constexpr std::uint64_t kFewestActions = 20'000;

// Each worker is an OS thread that soon exits, in whatever phase the heap is in.
void KeepPostFilled(const Site& site, unsigned index, std::uint64_t seed, Counter& closed) {
  for (std::mt19937_64 random(seed + index); !site.board.closing.load(std::memory_order_relaxed);) {
    std::thread([&] {
      Worker worker(site, index, random());
      for (std::uint64_t shifts = 1 + random() % 4; shifts > 0; --shifts) worker.WorkOneShift();
    }).join();
  }
  closed.Add();
}

void RunWorkers(const Site& site, const Settings& settings) {
  const Memory::BlockingScope while_they_work;
  Counter closed;
  std::vector<std::jthread> posts;
  posts.reserve(site.threads);
  for (unsigned index = 0; index < site.threads; ++index) {
    posts.emplace_back([&, index] { KeepPostFilled(site, index, settings.seed << 10, closed); });
  }
  const Clock::time_point end = Clock::now() + settings.time / 2;
  Clock::time_point last_progress = Clock::now();
  for (std::uint64_t actions = 0; closed.Get() < site.threads;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const std::uint64_t before = std::exchange(actions, site.board.actions.Get());
    if (actions != before) last_progress = Clock::now();
    Require(Clock::now() - last_progress < kHangLimit, "some thread makes progress");
    if (Clock::now() >= end && actions >= kFewestActions) site.board.closing = true;
  }
}

void RunOnThisHeap(const char* name, Memory::Inspector* inspector, const Settings& settings) {
  Memory::ICollector& collector = Memory::GetCollector();
  const std::uint64_t ids_before = ledger.ids.Get();
  {
    Board board;
    RunWorkers({collector, inspector, board, settings.threads}, settings);
    const Memory::VerifyResult result = collector.Verify();
    Require(result.ok, result.message.c_str());
    for (const Link& link : board.table) std::ignore = link.Follow();
    const Memory::Stats stats = collector.GetStats();
    std::cout << name << ": " << board.actions.Get() << " actions, " << board.joins.Get()
              << " joins, " << ledger.ids.Get() - ids_before << " nodes, " << stats.collections
              << " cycles (" << stats.young_collections << " young), " << stats.moved_objects
              << " moves, " << stats.missed_steps << " missed steps\n"
              << std::flush;
  }
  // The second frees what the first one's destructors made.
  for (int pass = 0; pass < 2; ++pass) Memory::Collect({.scan_stack = false});
  const Memory::Stats stats = collector.GetStats();
  Require(stats.threads == 1, "every worker has left");
  Require(stats.live_objects == 0 && stats.live_bytes == 0, "nothing outlives the last root");
  Require(ledger.born.Get() == ledger.destroyed.Get(), "each object is destroyed exactly once");
}

}  // namespace

void Run(const Settings& settings) {
  {
    Memory::ScopedHeap heap({}, {.pool_bytes = 4096, .slice_bytes = 256});
    Memory::Inspector inspector(heap);
    RunOnThisHeap("tiny pools", &inspector, settings);
  }
  const Memory::ThreadScope scope("main");
  RunOnThisHeap("default heap", nullptr, settings);
  std::cout << "All held.\n";
}

}  // namespace Stress
