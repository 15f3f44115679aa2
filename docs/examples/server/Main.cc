#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <thread>
#include <vector>

#include "docs/examples/server/Audit.h"
#include "docs/examples/server/World.h"
#include "memory/Memory.h"

namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr std::chrono::milliseconds kStepBudget(1);
constexpr double kMiB = 1 << 20;

struct Settings {
  int seconds = 10;
  int rate = 30;
  int population = 2000;
  int threads = 2;
  int report = 30;
};

double ResidentBytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void PrintRow(int tick, std::vector<Milliseconds> tick_times) {
  std::ranges::sort(tick_times);
  const auto stats = Memory::GetCollector().GetStats();
  const auto mib = [](auto bytes) { return static_cast<double>(bytes) / kMiB; };
  std::printf("%8d %10.2f %9.2f %9.1f %14.1f %13.1f %7zu %9zu\n", tick,
              tick_times[tick_times.size() / 2].count(), tick_times.back().count(),
              mib(stats.live_bytes), mib(stats.committed_bytes), mib(ResidentBytes()),
              stats.collections, stats.moved_objects);
  std::fflush(stdout);
}

void Serve(const Settings& settings) {
  World world(settings.population, settings.threads);
  const auto period = Clock::duration(std::chrono::seconds(1)) / settings.rate;
  const int ticks = settings.seconds * settings.rate;
  std::vector<Milliseconds> tick_times;
  std::puts(
      "    tick  median ms  worst ms  used MiB  committed MiB  resident MiB  cycles     moved");

  auto due = Clock::now();
  for (int tick = 1; tick <= ticks; ++tick) {
    const auto start = Clock::now();
    world.Tick();
    Memory::Step(kStepBudget);
    tick_times.emplace_back(Clock::now() - start);

    if (tick % settings.report == 0 || tick == ticks) {
      Audit(world);
      PrintRow(tick, tick_times);
      tick_times.clear();
    }
    due += period;
    const Memory::BlockingScope sleeping;
    std::this_thread::sleep_until(due);
  }

  AuditSurvivors(world);
  const Ledger& ledger = world.GetLedger();
  std::printf("Outcome: %" PRId64 " spawns, %" PRId64 " kills, %" PRId64 " waypoints, %" PRId64
              " guilds, %" PRId64 " gold\n",
              ledger.spawns, ledger.kills, ledger.waypoints, ledger.guilds, ledger.gold);
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  CLI::App app("A small game server on the collector. Exits with 1 if an invariant breaks.");
  const auto add = [&app](const char* name, int& value, int most, const char* help) {
    app.add_option(name, value, help)->check(CLI::Range(1, most))->capture_default_str();
  };
  add("--seconds", settings.seconds, 1'000'000, "Game time to play");
  add("--rate", settings.rate, 1000, "Ticks a second");
  add("--population", settings.population, 100'000, "Entities");
  add("--threads", settings.threads, 64, "Worker threads");
  add("--report", settings.report, 1'000'000, "Ticks from one audit and row to the next");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  Serve(settings);
  AuditEmptyHeap();
  std::puts("All invariants held.");
}
