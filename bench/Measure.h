#pragma once

#include <time.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace Bench {

struct Times {
  double wall = 0;  // Seconds.
  double cpu = 0;
};

inline double ReadClock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

class Stopwatch {
 public:
  explicit Stopwatch(clockid_t cpu_clock = CLOCK_PROCESS_CPUTIME_ID)
      : cpu_clock_(cpu_clock), start_{ReadClock(CLOCK_MONOTONIC), ReadClock(cpu_clock)} {}

  [[nodiscard]] Times Elapsed() const {
    const double cpu = ReadClock(cpu_clock_) - start_.cpu;
    return {ReadClock(CLOCK_MONOTONIC) - start_.wall, cpu};
  }

 private:
  clockid_t cpu_clock_;
  Times start_;
};

inline double Megabytes(std::size_t bytes) { return static_cast<double>(bytes) / 1e6; }

inline std::size_t StatusBytes(std::string_view field) {
  std::FILE* status = std::fopen("/proc/self/status", "r");
  if (status == nullptr) {
    std::perror("/proc/self/status");
    std::exit(2);
  }
  std::size_t kibibytes = 0;
  for (char line[256]; std::fgets(line, sizeof(line), status) != nullptr;) {
    if (std::string_view(line).starts_with(field)) {
      kibibytes = std::strtoull(line + field.size(), nullptr, 10);
    }
  }
  std::fclose(status);
  return kibibytes * 1024;
}

inline std::size_t ResidentBytes() { return StatusBytes("VmRSS:"); }

// Not getrusage, whose peak includes that of the program that started this one.
inline std::size_t PeakBytes() { return StatusBytes("VmHWM:"); }

// The least of the sorted samples that `share` of them do not exceed.
template <class Samples>
double Percentile(const Samples& sorted, double share) {
  const auto above =
      static_cast<std::size_t>((1 - share) * static_cast<double>(sorted.size()) + 1e-6);
  return sorted[sorted.size() - 1 - above];
}

// The same numbers for every heap, and too cheap to show in a timing.
class Random {
 public:
  explicit Random(std::uint64_t seed = 1) : state_(seed) {}

  // `bound` is at most 2^32.
  std::size_t Below(std::size_t bound) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return (state_ >> 32) * bound >> 32;
  }

 private:
  std::uint64_t state_;
};

}  // namespace Bench
