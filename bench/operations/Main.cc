// Times each public operation. Prints a line for each size: name, size, seconds, the twin's or 0.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <limits>
#include <string>

#include "bench/Measure.h"
#include "bench/operations/Operation.h"

// Callgrind is told this name. The barrier keeps the call from becoming a jump.
extern "C" [[gnu::noinline]] void MeasuredWork(void (*work)(const void*), const void* context) {
  work(context);
  asm volatile("");
}

namespace Bench {

double TimeCall(void (*work)(const void*), const void* context) {
  const double start = ReadClock(CLOCK_MONOTONIC);
  MeasuredWork(work, context);
  return ReadClock(CLOCK_MONOTONIC) - start;
}

namespace {

double Fastest(Trial* trial, std::size_t size, std::size_t repeats) {
  const Memory::ScopedHeap heap;
  double fastest = std::numeric_limits<double>::infinity();
  for (; repeats != 0; --repeats) {
    fastest = std::min(fastest, trial(size));
    Memory::Step();
  }
  return fastest;
}

int Main(int argc, char** argv) {
  std::vector<std::size_t> sizes;
  std::vector<std::string> prefixes = {""};
  bool once = false;
  CLI::App app("Times each public operation, and its twin in the standard library.");
  app.add_option("--size", sizes, "Items")->required()->check(CLI::Range(1, 100'000'000));
  app.add_option("--operation", prefixes, "Only those whose names start so");
  app.add_flag("--once", once, "One trial of each and no twins, for counting instructions");
  CLI11_PARSE(app, argc, argv);

  for (const auto group : {PointerOperations(), ContainerOperations(), CollectorOperations()}) {
    for (const Operation& operation : group) {
      const auto selects = [&](const std::string& text) {
        return operation.name.starts_with(text);
      };
      if (std::ranges::none_of(prefixes, selects)) continue;
      for (const std::size_t size : sizes) {
        const std::size_t repeats = once ? 1 : std::clamp<std::size_t>(200'000 / size, 3, 200);
        const bool has_twin = operation.twin != nullptr && !once;
        std::cout << operation.name << ' ' << size << ' ' << Fastest(operation.ours, size, repeats)
                  << ' ' << (has_twin ? Fastest(operation.twin, size, repeats) : 0) << '\n'
                  << std::flush;
      }
    }
  }
  return 0;
}

}  // namespace
}  // namespace Bench

int main(int argc, char** argv) { return Bench::Main(argc, argv); }
