#include "tools/cli/Subject.h"

#include <fmt/core.h>
#include <unistd.h>

#include <stdexcept>

#include "tools/cli/Duration.h"

namespace Cli {

namespace fs = std::filesystem;

void Subject::DefineOptions(CLI::App& command) {
  command.add_option("FILE", file, "A trace, or an input that the fuzzer saved")->required();
  command.add_option("--build", build, "By default the recorded build, else the first that fails")
      ->check(CLI::IsMember({kBuilds[0], kBuilds[1]}));
  command.add_flag("--bytes", bytes, "Read the file as bytes, even if it looks like text");
  command.add_option("--timeout", timeout, "An operation that runs longer is a hang, as in replay")
      ->type_name("TIME");
}

std::vector<ReplayOptions> Subject::Replays(const Models::Program& program) const {
  ReplayOptions options;
  if (!timeout.empty()) options.hang_limit = ParseDuration("--timeout", timeout);
  std::vector<ReplayOptions> replays;
  for (const std::string& name : BuildsFor(file, program, build)) {
    options.build = name;
    replays.push_back(options);
  }
  return replays;
}

void Subject::CheckDestination(const std::string& option, const fs::path& path) const {
  const auto refuse = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("{} {}: {}", option, path.native(), cause));
  };
  if (path.empty()) refuse("the name is empty");
  std::error_code ignored;
  const fs::path folder = fs::absolute(path).parent_path();
  if (fs::equivalent(path, file, ignored)) refuse("this would overwrite the input");
  if (fs::is_directory(path, ignored)) refuse("this is a folder; name a file");
  if (!fs::is_directory(folder, ignored)) refuse("its folder does not exist");
  if (access((fs::exists(path, ignored) ? path : folder).c_str(), W_OK) != 0) {
    refuse("it cannot be written");
  }
}

}  // namespace Cli
