// One process of the search for faults with compiled programs. Like the test-bed's other stages, it
// takes its time, its seed and the folder for its findings from the environment.

#include <fmt/core.h>

#include <cstdlib>
#include <exception>
#include <string>
#include <string_view>

#include "models/runner/Files.h"
#include "tools/compiled/Search.h"

namespace {

std::string Variable(const char* name, const char* otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace

int main(int argc, char** argv) try {
  const bool keep_going = argc == 3 && argv[2] == std::string_view("--keep-going");
  if (argc != 2 && !keep_going) {
    fmt::print(stderr, "Usage: {} LIBRARY [--keep-going]\n", argv[0]);
    return 2;
  }
  const Compiled::SearchPlan plan = {
      static_cast<uint32_t>(std::stoul(Variable("TEST_RANDOM_SEED", "1"))),
      std::stod(Variable("TESTBED_MILLISECONDS", "60000")) / 1000, keep_going};
  const auto save = [](const Compiled::Finding& finding) {
    const std::string file =
        SaveFinding(finding, Variable("TEST_UNDECLARED_OUTPUTS_DIR", "findings"));
    fmt::print(stderr, "{}: {} lines: {}\n", file, finding.Lines(), finding.Describe());
  };
  const auto publish = [file = Variable(Models::kTallyVariable, "")](const Models::Tally& tally) {
    if (!file.empty()) Models::ReplaceFile(file, ToText(tally));
  };
  Compiled::Toolchain toolchain(argv[1]);
  return Search(toolchain, plan, {save, publish}) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
} catch (const Cli::Interrupted&) {
  return 2;
}
