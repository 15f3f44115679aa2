#include "models/runner/WatchedRun.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "models/harness/Harness.h"
#include "models/runner/Files.h"
#include "models/runner/Finding.h"
#include "models/runner/Watchdog.h"

// Null in a build without the sanitizer.
extern "C" {
[[gnu::weak]] const char* __asan_get_report_description();
[[gnu::weak]] int __lsan_do_recoverable_leak_check();
[[gnu::weak]] void __sanitizer_print_stack_trace();
}

namespace Models {
namespace {

// Global, because signal handlers and the sanitizers' hooks take no argument.
struct State {
  const Program* program = nullptr;
  std::string_view context;
  std::chrono::milliseconds hang_limit = kHangLimit;
  std::string diverted_to;
  Detail detail = Detail::kFull;
  const char* address_error = nullptr;
  std::atomic<bool> reported = false;
  std::array<struct sigaction, NSIG> earlier_actions = {};
};
State state;

void Report(std::string_view kind, size_t operation, std::string_view difference) {
  if (state.program == nullptr || state.reported.exchange(true)) return;
  Finding finding{*state.program, operation};
  finding.program.provenance = {BuildName(), std::string(kind),
                                fmt::format("{}{}", state.context, difference)};
  if (state.diverted_to.empty()) {
    ReportFinding(finding);
    return;
  }
  WriteFile(state.diverted_to, ToTrace(finding));
  if (state.detail == Detail::kKindOnly) _exit(EXIT_FAILURE);
}

void ReportHere(std::string_view kind, std::string_view difference) {
  if (state.program == nullptr) return;
  const RunInProgress run = CurrentRun();
  Report(kind, run.program != nullptr ? run.operation : state.program->operations.size(),
         difference);
}

// Allocating here is safe enough: these signals come from the code that faulted, not from malloc.
void OnSignal(int signal) {
  ReportHere(signal == SIGABRT ? kAbort : kCrash, strsignal(signal));
  // libFuzzer's handler, if there was one, prints the stack and saves the input.
  const struct sigaction& earlier = state.earlier_actions[signal];
  if (earlier.sa_handler == SIG_DFL && __sanitizer_print_stack_trace != nullptr) {
    __sanitizer_print_stack_trace();
  }
  sigaction(signal, &earlier, nullptr);
  raise(signal);
}

bool InstallSignalHandlers() {
  struct sigaction action = {};
  action.sa_handler = OnSignal;
  for (const int signal : {SIGABRT, SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE}) {
    const bool sanitizer_explains_it = __asan_get_report_description != nullptr &&
                                       (signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE);
    if (!sanitizer_explains_it) sigaction(signal, &action, &state.earlier_actions[signal]);
  }
  return true;
}

void OnHang(pthread_t runner) {
  ReportHere(kHang, fmt::format("no end after {} s", state.hang_limit.count() / 1000.0));
  pthread_kill(runner, SIGABRT);
}

std::string_view KindOfSummary(std::string_view summary) {
  if (state.address_error != nullptr) return state.address_error;
  if (summary.starts_with("UndefinedBehaviorSanitizer")) return kUndefinedBehavior;
  return summary.find(" leaked in ") != std::string_view::npos ? kLeak : kCrash;
}

}  // namespace

void SetHangLimit(std::chrono::milliseconds limit) { state.hang_limit = limit; }

void DivertFindings(const std::string& path, Detail detail) {
  state.diverted_to = path;
  state.detail = detail;
}

WatchedRun::WatchedRun(const Program& program, std::string_view context) {
  // Not before the first run: libFuzzer installs no handler where it finds one.
  [[maybe_unused]] static const bool kInstalled = InstallSignalHandlers();
  state.program = &program;
  state.context = context;
  Watchdog::Get(OnHang).Begin(state.hang_limit);
}

WatchedRun::~WatchedRun() {
  Watchdog::Get(OnHang).End();
  state.program = nullptr;
}

void WatchedRun::Fail(std::string_view kind, size_t operation, std::string_view difference) const {
  Report(kind, operation, difference);
  // The stack of a failed comparison says nothing, and only libFuzzer needs the signal.
  if (!state.diverted_to.empty()) _exit(EXIT_FAILURE);
  std::abort();
}

void WatchedRun::CheckForLeaks() const {
  if (__lsan_do_recoverable_leak_check != nullptr && __lsan_do_recoverable_leak_check() != 0) {
    Fail(kLeak, state.program->operations.size(), "LeakSanitizer found a leak");
  }
}

// AddressSanitizer calls this before it prints a report.
extern "C" void __asan_on_error() {
  state.address_error = __asan_get_report_description();
  if (state.detail == Detail::kKindOnly) ReportHere(state.address_error, {});
}

// Every sanitizer calls this with its report's last line. The death callback belongs to libFuzzer.
extern "C" void __sanitizer_report_error_summary(const char* line) {
  std::fprintf(stderr, "%s\n", line);
  std::string_view summary = line;
  if (constexpr std::string_view kLabel = "SUMMARY: "; summary.starts_with(kLabel)) {
    summary.remove_prefix(kLabel.size());
  }
  ReportHere(KindOfSummary(summary), summary);
}

}  // namespace Models
