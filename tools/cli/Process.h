#pragma once

// Runs other programs, several at a time.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace Cli {

struct Process {
  std::vector<std::string> arguments;  // The first is the program's path.
  std::map<std::string, std::string> environment = {};
  std::filesystem::path directory = {};  // Empty for the current one.
  std::filesystem::path output = {};     // Empty for our standard error.
  std::filesystem::path errors = {};     // Empty for the same place as `output`.
};

// Thrown after Ctrl-C or a request to terminate, once every child has ended.
struct Interrupted {
  int signal;
};

// Gives each one's exit code, or 128 plus its signal. `tick` is told how many have ended, several
// times a second.
std::vector<int> RunAll(std::span<const Process> processes, size_t at_once,
                        const std::function<void(size_t ended)>& tick = {});
int Run(const Process& process);

// The cores that this process may use.
size_t CountCores();

// A new folder that is removed with its contents.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path NewFolder();

 private:
  std::filesystem::path root_;
  size_t folders_ = 0;
};

}  // namespace Cli
