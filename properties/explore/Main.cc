// The exhaustive search, on the collector that is linked in. `./testbed explore` runs one of these
// for each core. Exit status: 0 if all held, 1 for a finding, 2 for bad usage.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <fstream>
#include <string>

#include "models/minimizer/ForkServer.h"
#include "models/runner/Files.h"
#include "models/runner/Run.h"
#include "properties/explore/Search.h"

namespace Explore {
namespace {

constexpr uint64_t kProgramsBetweenReports = 10'000;

struct Arguments {
  std::string bound = "quick";
  Shard shard;
  std::string progress_file;
};

void SearchEveryScenario(const Arguments& arguments, const Announce& announce) {
  const Bound bound = BoundNamed(arguments.bound);
  Models::Tally total;
  for (const Scenario& scenario : Scenarios()) {
    uint64_t next_report = 0;
    const auto report = [&](uint64_t programs) {
      if (programs < next_report || arguments.progress_file.empty()) return;
      next_report = programs + kProgramsBetweenReports;
      Models::WriteFile(
          arguments.progress_file,
          fmt::format("{} of {}: {}, about {} programs", &scenario - Scenarios().data() + 1,
                      Scenarios().size(), scenario.name, programs * arguments.shard.count));
    };
    const Models::Tally tally =
        Search(scenario, scenario.ExtentAt(bound), arguments.shard, announce, report);
    fmt::print("{}: held on {} graphs, {} programs\n", scenario.name,
               tally.Count(scenario.GraphsCount()), tally.Count(scenario.ProgramsCount()));
    std::fflush(stdout);
    total += tally;
  }
  Models::PublishTally();
  if (const char* const path = std::getenv(Models::kTallyVariable)) {
    std::ofstream(path, std::ios::app) << ToText(total);
  }
}

int Run(const Arguments& arguments) {
  const std::optional<Models::Finding> finding =
      RunWitnessed([&](const Announce& announce) { SearchEveryScenario(arguments, announce); });
  if (!finding) return 0;
  const auto minimized = Models::MinimizeInChildren(finding->program, Models::kHangLimit, {});
  Models::ReportFinding(minimized ? minimized->finding : *finding);
  return 1;
}

}  // namespace
}  // namespace Explore

int main(int argc, char** argv) try {
  Explore::Arguments arguments;
  CLI::App app("Checks the collector on every small graph.");
  app.add_option("--bound", arguments.bound, "How far to search")
      ->check(CLI::IsMember({"quick", "full"}))
      ->capture_default_str();
  app.add_option("--shard", arguments.shard.index, "Which share of the graphs to check, from 0");
  app.add_option("--shards", arguments.shard.count, "How many shares there are");
  app.add_option("--progress", arguments.progress_file, "A file to keep up to date");
  try {
    app.parse(argc, argv);
    if (arguments.shard.index >= arguments.shard.count) {
      throw CLI::ValidationError("--shard must be less than --shards");
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return Explore::Run(arguments);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
