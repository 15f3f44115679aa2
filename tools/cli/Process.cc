#include "tools/cli/Process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace Cli {
namespace {

namespace fs = std::filesystem;

constexpr int kCannotRun = 127;
constexpr int kSignalled = 128;
constexpr timespec kTick = {0, 200'000'000};

[[noreturn]] void ThrowErrno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

bool Redirect(int descriptor, const fs::path& path, int flags) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0666);
  return file >= 0 && dup2(file, descriptor) >= 0;
}

bool RedirectOrJoin(int descriptor, const fs::path& path, int otherwise) {
  if (path.empty()) return dup2(otherwise, descriptor) >= 0;
  return Redirect(descriptor, path, O_WRONLY | O_CREAT | O_APPEND);
}

pid_t Start(const Process& process, const sigset_t& mask) {
  const pid_t child = fork();
  if (child < 0) ThrowErrno("fork");
  if (child > 0) return child;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  for (const auto& [name, value] : process.environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> arguments;
  arguments.reserve(process.arguments.size() + 1);
  for (const std::string& word : process.arguments) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);
  if (Redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
      RedirectOrJoin(STDOUT_FILENO, process.output, STDERR_FILENO) &&
      RedirectOrJoin(STDERR_FILENO, process.errors, STDOUT_FILENO) &&
      (process.directory.empty() || chdir(process.directory.c_str()) == 0)) {
    execv(arguments[0], arguments.data());
  }
  std::perror(arguments[0]);
  _exit(kCannotRun);
}

// Holds signals back so that they can be awaited, and ends whichever children remain.
class Children {
 public:
  Children() {
    sigemptyset(&awaited_);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&awaited_, signal);
    sigprocmask(SIG_BLOCK, &awaited_, &earlier_mask_);
  }
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() {
    for (const auto& [child, result] : running_) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
    }
    sigprocmask(SIG_SETMASK, &earlier_mask_, nullptr);
  }

  [[nodiscard]] size_t Count() const { return running_.size(); }
  void Add(const Process& process, int& result) {
    running_[Start(process, earlier_mask_)] = &result;
  }

  void WaitBriefly() {
    const int signal = sigtimedwait(&awaited_, nullptr, &kTick);
    if (signal == SIGINT || signal == SIGTERM) throw Interrupted{signal};
    std::erase_if(running_, [](const auto& entry) {
      int status = 0;
      if (waitpid(entry.first, &status, WNOHANG) <= 0) return false;
      *entry.second = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
      return true;
    });
  }

 private:
  sigset_t awaited_;
  sigset_t earlier_mask_;
  std::map<pid_t, int*> running_;
};

}  // namespace

std::vector<int> RunAll(std::span<const Process> processes, size_t at_once,
                        const std::function<void(size_t)>& tick) {
  std::vector<int> results(processes.size());
  Children children;
  for (size_t next = 0; next < processes.size() || children.Count() > 0; children.WaitBriefly()) {
    for (; next < processes.size() && children.Count() < at_once; ++next) {
      children.Add(processes[next], results[next]);
    }
    if (tick) tick(next - children.Count());
  }
  return results;
}

int Run(const Process& process) { return RunAll({&process, 1}, 1).front(); }

size_t CountCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Scratch::Scratch() {
  std::string name = fs::absolute(fs::temp_directory_path() / "testbed-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) ThrowErrno(name);
  root_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

fs::path Scratch::NewFolder() {
  fs::path folder = root_ / std::to_string(folders_++);
  fs::create_directory(folder);
  return folder;
}

}  // namespace Cli
