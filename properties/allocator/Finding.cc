#include "properties/allocator/Finding.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "memory/Build.h"
#include "models/runner/Files.h"
#include "models/runner/Finding.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace AllocatorModel {
namespace {

const Program* running = nullptr;

// Bazel moves a test's outputs out of the sandbox when it ends. The path stays absolute, unlike a
// trace's, since `bazel run` starts the fuzzer in another folder.
std::string LastingPath(const std::filesystem::path& file) {
  const char* target = std::getenv("TEST_TARGET");
  if (target == nullptr || std::getenv("TEST_UNDECLARED_OUTPUTS_DIR") == nullptr) return file;
  const std::string path = file;
  const std::size_t sandbox = path.find("/sandbox/");
  const std::size_t root = path.find("/execroot/", sandbox);
  return root == std::string::npos ? path : path.substr(0, sandbox) + path.substr(root);
}

void SaveCrash() {
  const Program* program = std::exchange(running, nullptr);
  if (program == nullptr) return;
  const Failure crash{"allocator-crash", program->size(),
                      "the process had died on the way; the cause is above"};
  std::fputs(SaveFinding(crash, *program).c_str(), stderr);
}

// Not async-signal-safe, but the process is lost either way.
void SaveCrashAndDie(int signal) {
  std::signal(signal, SIG_DFL);
  SaveCrash();
  std::raise(signal);
}

}  // namespace

std::string SaveFinding(const Failure& failure, const Program& program) {
  const std::vector<std::uint8_t> encoded = Encode(program);
  const std::string bytes(encoded.begin(), encoded.end());
  const std::string name =
      fmt::format("{}-{:016x}", failure.check, std::hash<std::string>()(bytes));
  const std::filesystem::path file =
      absolute(Models::DefaultFindingsFolder() / name).lexically_normal();
  const std::string report = Describe(failure, program);
  try {
    std::filesystem::create_directories(file.parent_path());
    Models::WriteFile(file, bytes);
  } catch (const std::system_error& error) {
    return fmt::format("{}Not saved: {}\n", report, error.what());
  }
  return fmt::format(
      "{}Replay with:\n  {} {}\n", report,
      Models::FuzzerCommand(Models::kAllocatorFuzzer, MEMORY_CHECKED ? "checked" : "unchecked"),
      Models::QuoteForShell(LastingPath(file)));
}

Checker RunOrSaveCrash(const Program& program) {
  std::signal(SIGABRT, SaveCrashAndDie);
  if (&__sanitizer_set_death_callback != nullptr) {
    __sanitizer_set_death_callback(SaveCrash);
  } else {
    std::signal(SIGSEGV, SaveCrashAndDie);
  }
  running = &program;
  Checker checker = Run(program);
  running = nullptr;
  return checker;
}

}  // namespace AllocatorModel
