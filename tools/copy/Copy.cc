#include "tools/copy/Copy.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "models/runner/Files.h"
#include "tools/cli/Process.h"
#include "tools/copy/Git.h"

namespace Copy {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxCopies = 8;
constexpr int kBuildFailed = 1;
constexpr int kTestsFailed = 3;
constexpr size_t kMaxLogLines = 60;

// The server is short-lived, so Java's optimising compiler would cost more than it saves.
std::vector<std::string> Bazel(const fs::path& root, const char* command) {
  return {root / "tools/bazel",
          "--max_idle_secs=300",
          "--preemptible",
          "--host_jvm_args=-XX:TieredStopAtLevel=1",
          command,
          "--noshow_progress",
          "--color=no",
          "--ui_event_filters=-info,-warning"};
}

// The server would go on building for a client that has been killed. Another command preempts it.
Reply AskBazel(const fs::path& root, const std::vector<std::string>& command) try {
  return Ask(root, command);
} catch (const Cli::Interrupted&) {
  Ask(root, Bazel(root, "shutdown"));
  throw;
}

std::string Abridged(const std::string& log) {
  std::string text;
  size_t lines = 0;
  for (const std::string& line : Split(log, '\n')) {
    if (line.starts_with("Starting local") || line.starts_with("Use --")) continue;
    if (++lines > kMaxLogLines) return text + "\n...";
    // After this comes the whole command line.
    text += (text.empty() ? "" : "\n") + line.substr(0, line.find(": (Exit "));
  }
  return text;
}

[[noreturn]] void ThrowBazelError(const Reply& reply) {
  throw BazelError(
      fmt::format("Bazel failed with exit code {}:\n{}", reply.exit_code, Abridged(reply.errors)));
}

// From lines such as "ERROR: BUILD:1:2: Compiling src/A.cc failed: ...".
std::set<std::string> FailedFiles(const std::string& log) {
  constexpr std::string_view kBefore = ": Compiling ";
  std::set<std::string> files;
  for (const std::string& line : Split(log, '\n')) {
    const size_t before = line.find(kBefore);
    if (!line.starts_with("ERROR: ") || before == std::string::npos) continue;
    const size_t start = before + kBefore.size();
    files.insert(line.substr(start, line.find(" failed", start) - start));
  }
  return files;
}

bool HasOnlyWarnings(const std::string& log) {
  bool warned = false;
  for (const std::string& line : Split(log, '\n')) {
    if (line.find(" error: ") == std::string::npos) continue;
    if (line.find("-Werror") == std::string::npos &&
        line.find("-ferror-limit") == std::string::npos) {
      return false;
    }
    warned = true;
  }
  return warned;
}

}  // namespace

fs::path CacheFolder() {
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return fs::absolute(cache) / "memory-testbed";
  const char* const home = std::getenv("HOME");
  if (home == nullptr) throw std::runtime_error("set HOME or XDG_CACHE_HOME, for the cache folder");
  return fs::absolute(home) / ".cache/memory-testbed";
}

Folder::Folder(const std::string& name) {
  const fs::path copies = CacheFolder() / "copies";
  fs::create_directories(copies);
  for (int slot = 1; slot <= kMaxCopies; ++slot) {
    root_ = copies / fmt::format("{}-{}", name, slot);
    const std::string lock = root_.native() + ".lock";
    lock_ = open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_ < 0) throw std::system_error(errno, std::generic_category(), lock);
    if (flock(lock_, LOCK_EX | LOCK_NB) == 0) return;
    close(lock_);
  }
  throw std::runtime_error(
      fmt::format("{} runs of {} are under way; wait for one to end", kMaxCopies, name));
}

Folder::~Folder() { close(lock_); }

void Folder::Sync(const Tree& tree) {
  WriteTree(tree, root_);
  warned_.clear();
}

// Dropping -Werror from every file would miss the cache for every file.
std::string Folder::Run(const char* verb, const std::vector<std::string>& labels,
                        const BuildOptions& options) {
  for (bool again = false;; again = true) {
    std::vector<std::string> command = Bazel(root_, verb);
    command.insert(command.end(), {"--show_result=0", "--config=" + options.flavour,
                                   options.checked ? "--config=checked" : "--config=unchecked"});
    command.insert(command.end(), options.flags.begin(), options.flags.end());
    if (!warned_.empty()) command.push_back(FlagsForFiles(warned_, "-Wno-error"));
    // A header's warning shows in each file that includes it: learn them all at once.
    if (again) command.emplace_back("--keep_going");
    command.emplace_back("--");
    command.insert(command.end(), labels.begin(), labels.end());
    const Reply reply = AskBazel(root_, command);
    if (reply.exit_code == 0 || reply.exit_code == kTestsFailed) return reply.output;
    if (reply.exit_code != kBuildFailed) ThrowBazelError(reply);
    const size_t known = warned_.size();
    if (HasOnlyWarnings(reply.errors)) warned_.merge(FailedFiles(reply.errors));
    if (warned_.size() == known) throw BuildError(Abridged(reply.errors));
  }
}

void Folder::Build(const std::vector<std::string>& labels, const BuildOptions& options) {
  Run("build", labels, options);
}

// The summary has a line for each target, and under it the paths of the logs of a failed one.
std::map<std::string, std::string> Folder::Test(const std::vector<std::string>& patterns,
                                                const BuildOptions& options) {
  BuildOptions quiet = options;
  quiet.flags.insert(quiet.flags.end(), {"--test_output=summary", "--test_summary=short"});
  std::map<std::string, std::string> logs;
  std::string label;
  test_count_ = 0;
  for (const std::string& line : Split(Run("test", patterns, quiet), '\n')) {
    if (line.starts_with("//") && !line.ends_with(" SKIPPED")) {
      ++test_count_;
      label = line.substr(0, line.find(' '));
      if (line.find(" PASSED") == std::string::npos) logs[label] = line + '\n';
    } else if (line.starts_with("  /") && logs.contains(label)) {
      logs[label] += Models::ReadFile(line.substr(2));
    }
  }
  return logs;
}

std::vector<std::string> Folder::Query(const std::string& expression) const {
  std::vector<std::string> command = Bazel(root_, "query");
  command.push_back(expression);
  const Reply reply = Ask(root_, command);
  if (reply.exit_code != 0) ThrowBazelError(reply);
  return Split(reply.output, '\n');
}

fs::path Folder::PathOf(const std::string& label, const BuildOptions& options) const {
  std::string path = label.substr(label.find_first_not_of("/:"));
  if (const size_t colon = path.find(':'); colon != std::string::npos) path[colon] = '/';
  return root_ / "bazel-out" /
         fmt::format("k8-{}-{}", options.checked ? "fastbuild" : "opt", options.flavour) / "bin" /
         path;
}

std::string FlagsForFiles(const std::set<std::string>& files, const std::string& flags) {
  std::string patterns;
  for (const std::string& file : files) {
    patterns += patterns.empty() ? "^" : ",^";
    for (const unsigned char c : file) {
      patterns += std::isalnum(c) != 0 || c == '/' ? static_cast<char>(c) : '.';
    }
    patterns += '$';
  }
  return fmt::format("--per_file_copt={}@{}", patterns, flags);
}

}  // namespace Copy
