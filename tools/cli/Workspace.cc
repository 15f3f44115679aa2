#include "tools/cli/Workspace.h"

#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "models/runner/Finding.h"
#include "tools/cli/Process.h"

namespace Cli {

namespace fs = std::filesystem;

void RequireCheckout(const std::string& what) {
  if (std::getenv(Models::kPackagedVariable) == nullptr) return;
  throw std::runtime_error(what + " needs the project's sources, which this packaged test-bed " +
                           "lacks; run it with ./testbed in a checkout");
}

Workspace::Workspace() {
  const char* const root = std::getenv("TESTBED_ROOT");
  if (root == nullptr) throw std::runtime_error("run this through ./testbed, or set TESTBED_ROOT");
  root_ = fs::absolute(root);
  const char* const programs = std::getenv("TESTBED_PROGRAMS");
  prebuilt_ = programs != nullptr;
  // Bazel puts a package's outputs side by side.
  programs_ = prebuilt_ ? fs::absolute(programs) : fs::read_symlink("/proc/self/exe").parent_path();
}

void Workspace::Build(const std::vector<std::string>& names) const {
  if (!prebuilt_) {
    // The same build as the launcher's, which made this program.
    Process bazel{{root_ / "tools/bazel", "build", "--config=asan", "--config=checked",
                   "--show_result=0", "--ui_event_filters=-info",
                   isatty(STDERR_FILENO) != 0 ? "--show_progress" : "--noshow_progress"}};
    for (const std::string& name : names) bazel.arguments.push_back("//tools/cli:" + name);
    if (Run(bazel) != 0) throw std::runtime_error("the build failed, as shown above");
  }
  for (const std::string& name : names) {
    if (!fs::exists(PathOf(name))) throw std::runtime_error(PathOf(name).native() + " is missing");
  }
}

void Workspace::Install(const std::string& group) const {
  if (!prebuilt_ && Run({{root_ / "tools/install", group}}) != 0) {
    throw std::runtime_error("the installation failed, as shown above");
  }
}

fs::path Workspace::PathOf(const std::string& name) const { return programs_ / name; }

}  // namespace Cli
