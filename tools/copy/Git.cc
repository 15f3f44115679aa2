#include "tools/copy/Git.h"

#include <sstream>
#include <stdexcept>

#include "models/runner/Files.h"
#include "tools/cli/Process.h"

namespace Copy {

namespace fs = std::filesystem;

Reply Ask(const fs::path& folder, const std::vector<std::string>& arguments) {
  Cli::Scratch scratch;
  const fs::path logs = scratch.NewFolder();
  Cli::Process process{.arguments = {"/usr/bin/env"},
                       .directory = folder,
                       .output = logs / "output",
                       .errors = logs / "errors"};
  process.arguments.insert(process.arguments.end(), arguments.begin(), arguments.end());
  const int exit_code = Cli::Run(process);
  return {exit_code, Models::ReadFile(process.output), Models::ReadFile(process.errors)};
}

std::string Git(const fs::path& checkout, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks"});
  const Reply reply = Ask(checkout, arguments);
  if (reply.exit_code != 0) {
    throw std::runtime_error("git: " + reply.errors.substr(0, reply.errors.find('\n')));
  }
  return reply.output;
}

Reply PlainGit(const fs::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"LC_ALL=C", "GIT_DIR=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
                                       "GIT_CONFIG_GLOBAL=/dev/null", "git"});
  return Ask(folder, arguments);
}

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

}  // namespace Copy
