#pragma once

#include <time.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <fstream>

namespace Bench {

struct Times {
  double wall = 0;  // Seconds.
  double cpu = 0;
};

class Stopwatch {
 public:
  explicit Stopwatch(clockid_t cpu_clock = CLOCK_PROCESS_CPUTIME_ID)
      : cpu_clock_(cpu_clock), start_{Read(CLOCK_MONOTONIC), Read(cpu_clock)} {}

  [[nodiscard]] Times Elapsed() const {
    const double cpu = Read(cpu_clock_) - start_.cpu;
    return {Read(CLOCK_MONOTONIC) - start_.wall, cpu};
  }

 private:
  static double Read(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
  }

  clockid_t cpu_clock_;
  Times start_;
};

inline double Megabytes(std::size_t bytes) { return static_cast<double>(bytes) / 1e6; }

inline std::size_t ResidentBytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

// The same numbers for every contestant, and too cheap to show in a timing.
class Random {
 public:
  std::size_t Below(std::size_t bound) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return (state_ >> 32) * bound >> 32;
  }

 private:
  std::uint64_t state_ = 1;
};

}  // namespace Bench
