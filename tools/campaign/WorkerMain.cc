// One worker of `./testbed fuzz`. Whatever it prints is an error.

#include <fmt/core.h>
#include <unistd.h>

#include <exception>
#include <string>

#include "tools/campaign/Processes.h"
#include "tools/campaign/Worker.h"
#include "tools/cli/Process.h"

int main(int argc, char** argv) try {
  if (argc != 5) {
    fmt::print(stderr, "Usage: {} FOLDER NUMBER SECONDS PARENT\n", argv[0]);
    return 2;
  }
  // The parent may have died before this process was tied to it.
  if (getppid() != std::stoi(argv[4])) return 2;
  Campaign::EndDescendantsWithThisProcess();
  const Campaign::Folder folder = Campaign::Folder::Open(argv[1]);
  try {
    Campaign::Work(folder, Cli::Workspace(), std::stoul(argv[2]), std::stod(argv[3]));
  } catch (const std::exception& error) {
    if (Campaign::IsOutOfSpace(error)) folder.ReleaseReserve();
    if (!folder.OutOfSpace()) throw;
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
} catch (const Cli::Interrupted&) {
  return 2;
}
