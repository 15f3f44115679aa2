// The property test. A failure ends its process, so each program gets one of its own.

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>

#include "typecheck/Audit.h"

namespace Memory::Detail {
namespace {

using Input = std::vector<std::uint8_t>;

constexpr std::size_t kLongestProgram = 64;
constexpr unsigned kHangSeconds = 30;
constexpr std::chrono::seconds kPatience(20);

struct Failure {
  int status;
  std::string log;

  // The library's or a sanitizer's one line, less the numbers that shrinking changes.
  [[nodiscard]] std::string Cause() const {
    const std::size_t start = std::min({log.find("Memory: "), log.find("SUMMARY: "), log.size()});
    std::string line = log.substr(start, log.find('\n', start) - start);
    std::erase_if(line, [](char c) { return c >= '0' && c <= '9'; });
    return line;
  }
};

int Checked(int result, const char* call) {
  if (result < 0) FailTypeCheck(std::string(call) + ": " + std::strerror(errno));
  return result;
}

// Nothing may unwind into the copy of the caller.
[[noreturn]] void BeChild(TestedTypes types, const Input& input, int log, int done) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(SIGALRM, SIG_DFL);
  alarm(kHangSeconds);
  dup2(log, STDERR_FILENO);
  RunTypeProgram(types, input, true);
  _exit(write(done, "", 1) == 1 ? 0 : 1);
}

std::optional<Failure> RunInChild(TestedTypes types, const Input& input) {
  const int log = Checked(memfd_create("log", MFD_CLOEXEC), "memfd_create");
  // A sanitizer can be told to exit with 0, so the child says itself that it reached the end.
  const int done = Checked(memfd_create("done", MFD_CLOEXEC), "memfd_create");
  std::fflush(nullptr);
  const pid_t child = Checked(fork(), "fork");
  if (child == 0) BeChild(types, input, log, done);
  Failure failure = {};
  Checked(TEMP_FAILURE_RETRY(waitpid(child, &failure.status, 0)), "waitpid");
  const bool held = lseek(done, 0, SEEK_END) == 1;
  failure.log.resize(lseek(log, 0, SEEK_END));
  Checked(static_cast<int>(pread(log, failure.log.data(), failure.log.size(), 0)), "pread");
  close(log);
  close(done);
  return held ? std::nullopt : std::optional(failure);
}

// Removes runs of operations, ever shorter, while the program fails in the same way.
void Shrink(TestedTypes types, Input& input, Failure& failure) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (std::size_t run = kLongestProgram / 2 * kOperationBytes; run >= kOperationBytes;) {
    const std::size_t size_before = input.size();
    for (std::size_t end = input.size(); end >= run; end -= run) {
      if (std::chrono::steady_clock::now() > deadline) return;
      Input shorter = input;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(end - run),
                    shorter.begin() + static_cast<std::ptrdiff_t>(end));
      const std::optional<Failure> other = RunInChild(types, shorter);
      if (!other || other->status != failure.status || other->Cause() != failure.Cause()) continue;
      input = shorter;
      failure = *other;
    }
    if (input.size() == size_before) run /= 2;
  }
}

std::string DescribeEnd(int status) {
  if (!WIFSIGNALED(status)) return "exited with " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM) return "did not end in " + std::to_string(kHangSeconds) + " s";
  return std::string("ended: ") + strsignal(WTERMSIG(status));
}

}  // namespace

TypeCheckResult SearchTypes(TestedTypes types, const TypeCheckOptions& options) {
  Choices random(options.seed, {});
  for (std::size_t program = 0; program < options.programs; ++program) {
    Input input((1 + random.Below(kLongestProgram)) * kOperationBytes);
    for (std::uint8_t& byte : input) byte = static_cast<std::uint8_t>(random.Below(256));
    std::optional<Failure> failure = RunInChild(types, input);
    if (!failure) continue;
    Shrink(types, input, *failure);
    return {false, "This program " + DescribeEnd(failure->status) + "\n" + failure->log, input};
  }
  return {};
}

}  // namespace Memory::Detail
