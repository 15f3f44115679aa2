// One program that searches for a failure by any engine, replays and shrinks, so that a planted
// fault costs one link. tools/faults/Hunter.cc runs it and reads its answers.

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <exception>
#include <new>
#include <vector>

#include "models/runner/Files.h"
#include "models/runner/Isolate.h"
#include "tools/faults/hunter/Quarry.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*run)(const uint8_t*, size_t));

namespace Faults {
namespace {

// No generated operation needs a tenth of this.
constexpr std::chrono::seconds kSearchHangLimit(1);

// Shared with the child that searches, so that it survives however that ends.
struct Progress {
  uint64_t programs = 0;
  size_t size = 0;
  std::array<char, 16384> program;
};

Progress& SharedProgress() {
  static auto* const progress = new (mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE,
                                          MAP_SHARED | MAP_ANONYMOUS, -1, 0)) Progress;
  return *progress;
}

double SecondsUsed() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage = {};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    }
  }
  return seconds;
}

void ExitAfter(int64_t processor_milliseconds) {
  std::signal(SIGPROF, [](int) { _exit(EXIT_SUCCESS); });
  const itimerval timer = {{},
                           {processor_milliseconds / 1000, processor_milliseconds % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void Fuzz(std::string program, uint64_t seed) {
  std::string seed_flag = fmt::format("-seed={}", seed);
  std::string quiet = "-verbosity=0";
  std::string no_names = "-print_funcs=0";
  std::array arguments = {program.data(), seed_flag.data(), quiet.data(), no_names.data()};
  int count = arguments.size();
  char** list = arguments.data();
  LLVMFuzzerRunDriver(&count, &list, [](const uint8_t* data, size_t size) {
    Announce({data, size});
    return LLVMFuzzerTestOneInput(data, size);
  });
}

// Leaves the last program in the file `input`.
void Hunt(const std::vector<std::string>& words) {
  const Progress& progress = SharedProgress();
  Models::SetHangLimit(kSearchHangLimit);
  Models::Random random(std::stoull(words[2]));
  const std::string failure = FailureOf([&] {
    ExitAfter(std::stoll(words[3]));
    if (words[1] == "libfuzzer") return Fuzz(words[0], std::stoull(words[2]));
    for (const auto round = words[1] == "stress" ? Stress : CheckProperty;;) round(random);
  });
  fmt::print("{} {:.3f} {}\n", progress.programs, SecondsUsed(), failure);
  Models::WriteFile("input", {progress.program.data(), progress.size});
}

int Main(const std::vector<std::string>& words) {
  const std::string mode = words.size() > 1 ? words[1] : "";
  if (mode == "replay") {
    const auto failed = std::find_if(words.begin() + 2, words.end(), Fails);
    if (failed != words.end()) fmt::print("{}", *failed);
  } else if (mode == "shrink" && words.size() == 3) {
    Models::SetHangLimit(kSearchHangLimit);
    if (const auto shrunk = Shrink(words[2])) fmt::print("{}\n{}", shrunk->first, shrunk->second);
  } else if ((mode == "libfuzzer" || mode == "rapidcheck" || mode == "stress") &&
             words.size() == 4) {
    Hunt(words);
  } else {
    fmt::print(stderr,
               "Usage: {} libfuzzer|rapidcheck|stress SEED MILLISECONDS | shrink FILE | replay "
               "FILE...\n",
               words[0]);
    return 2;
  }
  return 0;
}

}  // namespace

void Announce(std::span<const uint8_t> program) {
  Progress& progress = SharedProgress();
  ++progress.programs;
  progress.size = std::min(program.size(), progress.program.size());
  std::copy_n(program.begin(), progress.size, progress.program.begin());
}

std::string FailureOf(const std::function<void()>& body) {
  const std::optional<Models::Finding> finding =
      Models::RunInChild(body, Models::Detail::kKindOnly);
  if (!finding) return "";
  const std::string& log = finding->log;
  fmt::print(stderr, "{}", log);
  // Outside a watched run, only the log says what happened.
  if (finding->Kind() != Models::kCrash) return finding->Kind();
  if (log.find("ERROR: LeakSanitizer") != std::string::npos) return std::string(Models::kLeak);
  for (const std::string_view label : {"ASSERTION FAILED: ", "SUMMARY: AddressSanitizer: "}) {
    if (log.find(label) == std::string::npos) continue;
    const size_t word = log.find(label) + label.size();
    return log.substr(word, log.find_first_of(" \n", word) - word);
  }
  return finding->Kind();
}

}  // namespace Faults

// The linker calls this in place of libFuzzer's main.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __wrap_main(int argc, char** argv) try {
  return Faults::Main({argv, argv + argc});
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
