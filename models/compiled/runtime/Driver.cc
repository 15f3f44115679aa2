// Usage: EXECUTABLE PROGRAM INPUT STRESS...
//
// STRESS is a value of MEMORY_STRESS, or "default". COMPILED_OFF lists statements to turn off.
// Prints one line for each run, and stops at the first that does not hold:
//
//   held STRESS CYCLES YOUNG_CYCLES MOVES
//   failed STRESS ORACLE DIFFERENCE      STRESS is "reference" for the run with no collection.
//   discarded                            The reference run took too much time or memory.

#include "models/compiled/runtime/Driver.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "models/compiled/runtime/Run.h"

namespace Support {
namespace {

constexpr char kReference[] = "reference";
constexpr itimerval kReferenceTime = {{}, {0, 300'000}};
constexpr itimerval kRunTime = {{}, {8, 0}};
// For the reducer's many trials. A run with nothing turned off confirms their result.
constexpr itimerval kTrialTime = {{}, {1, 500'000}};
// By the clock, for a deadlock, which takes no CPU time.
constexpr unsigned kMostSeconds = 60;

struct Program {
  const char* name;
  void (*run)();
};

constexpr int kMostPrograms = 256;
Program programs[kMostPrograms];
int program_count;
const itimerval* run_time = &kRunTime;

// Gives the status of the run's process, whose standard error goes to `errors`.
int RunApart(const Program& program, const RunPlan& plan, const char* stress, int errors) {
  const pid_t child = fork();
  if (child < 0) std::exit(2);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(errors, STDERR_FILENO);
    // The collector is built on first use, and reads the variable then.
    const bool plain = plan.is_reference || std::strcmp(stress, "default") == 0;
    setenv("MEMORY_STRESS", plain ? "" : stress, 1);
    setitimer(ITIMER_PROF, plan.is_reference ? &kReferenceTime : run_time, nullptr);
    alarm(kMostSeconds);
    RunProgram(program.run, plan);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

void ReportFailure(const char* stress, const Shared& shared, int status, const char* errors) {
  const auto line_length = [](const char* text) { return static_cast<int>(strcspn(text, "\n")); };
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  std::printf("failed %s ", stress);
  if (shared.oracle[0] != '\0') {
    std::printf("%s %s\n", shared.oracle, shared.difference);
  } else if (signal == SIGPROF || signal == SIGALRM) {
    std::printf("hang the run did not end\n");
  } else if (const char* const report = std::strstr(errors, "AddressSanitizer: ")) {
    std::printf("crash %.*s\n", line_length(report), report);
  } else if (const char* const alarm = std::strstr(errors, "Memory: ")) {
    std::printf("alarm %.*s\n", line_length(alarm), alarm);
  } else {
    std::printf("crash %s\n", signal != 0 ? strsignal(signal) : "the run exited early");
  }
}

bool Holds(const Program& program, Shared& shared, unsigned long input, const char* stress) {
  const RunPlan plan = {&shared, input, stress == kReference,
                        std::strstr(stress, "collect") != nullptr};
  const int errors = memfd_create("errors", 0);
  const int status = RunApart(program, plan, stress, errors);
  static char text[1 << 14];
  const ssize_t size = pread(errors, text, sizeof text - 1, 0);
  text[size > 0 ? size : 0] = '\0';
  close(errors);

  const bool too_large = (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) ||
                         (WIFEXITED(status) && WEXITSTATUS(status) == kTooLarge);
  if (plan.is_reference && too_large) {
    std::puts("discarded");
  } else if (status != 0) {
    ReportFailure(stress, shared, status, text);
    std::fputs(text, stderr);
  } else if (!plan.is_reference) {
    std::printf("held %s %lu %lu %lu\n", stress, shared.cycles, shared.young_cycles, shared.moves);
  }
  std::fflush(stdout);
  return status == 0;
}

void TurnOff(const char* list) {
  for (char* end = nullptr; list != nullptr; list = end) {
    const unsigned long statement = std::strtoul(list, &end, 10);
    if (end == list) return;
    run_time = &kTrialTime;
    if (statement < kMostStatements) turned_off[statement] = true;
  }
}

int Main(int argc, char** argv) {
  const Program* program = nullptr;
  for (int i = 0; i < program_count && argc > 3; ++i) {
    if (std::strcmp(programs[i].name, argv[1]) == 0) program = &programs[i];
  }
  void* const memory =
      mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (program == nullptr || memory == MAP_FAILED) {
    std::fprintf(stderr, "Usage: %s PROGRAM INPUT STRESS...\n", argv[0]);
    return 2;
  }
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  TurnOff(std::getenv("COMPILED_OFF"));
  Shared& shared = *static_cast<Shared*>(memory);
  const unsigned long input = std::strtoul(argv[2], nullptr, 10);
  bool held = Holds(*program, shared, input, kReference);
  for (int i = 3; i < argc && held; ++i) held = Holds(*program, shared, input, argv[i]);
  return held ? 0 : 1;
}

}  // namespace

bool Register(const char* name, void (*program)()) {
  if (program_count == kMostPrograms) return false;
  programs[program_count++] = {name, program};
  return true;
}

}  // namespace Support

int main(int argc, char** argv) { return Support::Main(argc, argv); }
