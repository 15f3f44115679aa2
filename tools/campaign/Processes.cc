#include "tools/campaign/Processes.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <map>
#include <sstream>
#include <system_error>

#include "tools/campaign/Storage.h"

// The tools run for days, and freed memory would pile up in a quarantine of the default size.
extern "C" const char* __asan_default_options() { return "quarantine_size_mb=4"; }

namespace Campaign {
namespace {

struct Status {
  pid_t parent = 0;
  pid_t group = 0;
  uint64_t kilobytes = 0;
};

// All zero for a process that has just ended.
Status StatusOf(const fs::path& process) {
  constexpr int kFieldsBetween = 18;
  std::string line;
  std::getline(std::ifstream(process / "stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  Status status;
  std::string skipped;
  fields >> skipped >> status.parent >> status.group;
  for (int i = 0; i < kFieldsBetween; ++i) fields >> skipped;
  fields >> status.kilobytes;
  status.kilobytes *= getpagesize() / 1024;
  return status;
}

}  // namespace

void EndDescendantsWithThisProcess() {
  int ends[2];
  const pid_t guard = setpgid(0, 0) == 0 && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (guard < 0) throw std::system_error(errno, std::generic_category(), "starting a worker");
  close(ends[guard == 0 ? 1 : 0]);
  if (guard > 0) return;
  // Nothing is ever written: the read returns when the worker's end closes.
  char byte = 0;
  TEMP_FAILURE_RETRY(read(ends[0], &byte, 1));
  kill(0, SIGKILL);
}

MemorySample MeasureMemory(double seconds) {
  std::map<pid_t, uint64_t> kilobytes_by_group;
  std::set<pid_t> workers;
  for (const fs::path& process : fs::directory_iterator("/proc")) {
    if (std::isdigit(process.filename().native().front()) == 0) continue;
    const Status status = StatusOf(process);
    kilobytes_by_group[status.group] += status.kilobytes;
    if (status.parent == getpid() && status.group != getpgrp()) workers.insert(status.group);
  }
  MemorySample sample{seconds, StatusOf("/proc/self").kilobytes, 0};
  for (const pid_t worker : workers) sample.workers_kilobytes += kilobytes_by_group[worker];
  return sample;
}

MemorySample Join(const MemorySample& earlier, const MemorySample& later) {
  return {later.seconds, std::max(earlier.supervisor_kilobytes, later.supervisor_kilobytes),
          std::max(earlier.workers_kilobytes, later.workers_kilobytes)};
}

void AddSample(std::vector<MemorySample>& samples, const MemorySample& sample) {
  samples.push_back(sample);
  if (samples.size() <= kMaxSamples) return;
  size_t closest = 1;
  const auto span = [&](size_t i) { return samples[i + 1].seconds - samples[i - 1].seconds; };
  for (size_t i = 2; i + 1 < samples.size(); ++i) {
    if (span(i) < span(closest)) closest = i;
  }
  samples[closest + 1] = Join(samples[closest], samples[closest + 1]);
  samples.erase(samples.begin() + static_cast<ptrdiff_t>(closest));
}

}  // namespace Campaign
