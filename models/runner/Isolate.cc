#include "models/runner/Isolate.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "models/runner/Files.h"
#include "models/runner/Run.h"

namespace Models {
namespace {

int Checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

// Unlike a pipe, it never blocks the child.
class MemoryFile {
 public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] int Descriptor() const { return descriptor_; }
  [[nodiscard]] std::string Path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_ = Checked(memfd_create("testbed", MFD_CLOEXEC), "memfd_create");
};

// Nothing may unwind into the copy of the caller.
[[noreturn]] void BeChild(const std::function<void()>& body) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  body();
  std::fflush(nullptr);
  _exit(EXIT_SUCCESS);
}

Finding Unexplained(int status) {
  Finding finding;
  finding.program.provenance = {
      BuildName(), std::string(kCrash),
      WIFSIGNALED(status) ? fmt::format("the process ended: {}", strsignal(WTERMSIG(status)))
                          : fmt::format("the process exited with {}", WEXITSTATUS(status))};
  return finding;
}

}  // namespace

std::optional<Finding> RunInChild(const std::function<void()>& body, Detail detail) {
  const MemoryFile trace;
  const MemoryFile log;
  std::fflush(nullptr);
  const pid_t child = Checked(fork(), "fork");
  if (child == 0) {
    dup2(log.Descriptor(), STDERR_FILENO);
    DivertFindings(trace.Path(), detail);
    BeChild(body);
  }
  int status = 0;
  Checked(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)), "waitpid");
  // The user's options can make a sanitizer exit with 0 after its report.
  const std::string reported = ReadFile(trace.Path());
  if (status == 0 && reported.empty()) return std::nullopt;

  Finding finding = FromTrace(reported).value_or(Unexplained(status));
  finding.log = ReadFile(log.Path());
  // The checked build says why before it aborts.
  const std::string reason = finding.log.substr(0, finding.log.find('\n'));
  if (finding.Kind() == kAbort && !reason.empty() && !reason.starts_with(' ')) {
    finding.program.provenance.difference += ": " + reason;
  }
  return finding;
}

std::optional<Finding> ReplayInChild(const Program& program, Detail detail, bool check_leaks) {
  std::optional<Finding> finding = RunInChild(
      [&] {
        RunEveryWayOrDie(program);
        if (check_leaks) WatchedRun(program).CheckForLeaks();
        if (detail == Detail::kFull) PublishTally();
      },
      detail);
  if (finding) {
    finding->program.heap = program.heap;
    finding->program.operations = program.operations;
  }
  return finding;
}

std::optional<Finding> Replay(const Program& program) {
  return ReplayInChild(program, Detail::kFull, true);
}

}  // namespace Models
