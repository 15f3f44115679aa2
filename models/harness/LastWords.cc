#include "models/harness/LastWords.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

// Null in a build without a sanitizer.
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace Models {
namespace {

// No watchdog survives a fork, and the child must not outlive its parent for ever.
constexpr unsigned kChildSeconds = 20;

[[noreturn]] void RunChild(const std::function<void()>& action, int output) noexcept {
  // The runner's and the fuzzer's handlers would save the program as a finding.
  for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP}) {
    std::signal(signal, SIG_DFL);
  }
  if (__sanitizer_set_death_callback != nullptr) __sanitizer_set_death_callback(nullptr);
  prctl(PR_SET_DUMPABLE, 0);
  alarm(kChildSeconds);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  action();
  _exit(EXIT_SUCCESS);
}

std::string ReadToEnd(int input) {
  std::string text;
  std::array<char, 512> buffer = {};
  for (;;) {
    const ssize_t count = read(input, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), static_cast<size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      return text;
    }
  }
}

bool EndsByAbort(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

}  // namespace

std::optional<LastWords> HearLastWords(const std::function<void()>& action) {
  std::array<int, 2> ends = {};
  if (pipe(ends.data()) != 0) return std::nullopt;
  const auto [input, output] = ends;
  const pid_t child = fork();
  if (child == 0) RunChild(action, output);
  close(output);
  std::optional<LastWords> words;
  if (child > 0) {
    words.emplace().text = ReadToEnd(input);
    words->aborted = EndsByAbort(child);
  }
  close(input);
  return words;
}

}  // namespace Models
