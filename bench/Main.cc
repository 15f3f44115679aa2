// Runs one workload on one heap, and prints one JSON object.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>

#include "bench/Workload.h"

namespace Bench {
namespace {

nlohmann::ordered_json ToJson(std::string_view workload, Load load, Result result) {
  nlohmann::ordered_json json = {
      {"workload", workload},        {"size", load.size},
      {"count", load.count},         {"correct", result.correct},
      {"checksum", result.checksum}, {"wall_s", result.times.wall},
      {"cpu_s", result.times.cpu},   {"peak_mb", Megabytes(result.peak_bytes)},
  };
  if (result.resident_bytes) json["resident_mb"] = Megabytes(*result.resident_bytes);
  if (result.movable_share) json["movable_share"] = *result.movable_share;
  if (!result.pauses.empty()) {
    std::ranges::sort(result.pauses);
    json["units"] = result.pauses.size();
    json["pause_p50_ms"] = 1e3 * Percentile(result.pauses, 0.5);
    json["pause_p99_ms"] = 1e3 * Percentile(result.pauses, 0.99);
    json["pause_p999_ms"] = 1e3 * Percentile(result.pauses, 0.999);
    json["pause_max_ms"] = 1e3 * result.pauses.back();
  }
  return json;
}

int Main(int argc, char** argv) {
  std::string name;
  std::string scale = "full";
  std::optional<std::size_t> size;
  std::optional<std::size_t> count;
  CLI::App app("Runs one workload on one heap, and prints what it measured as JSON.");
  app.footer(DescribeLoads());
  app.add_option("--workload", name)->required()->check(CLI::IsMember(WorkloadNames()));
  app.add_option("--scale", scale)->check(CLI::IsMember({"full", "small"}))->capture_default_str();
  app.add_option("--size", size, "In place of the scale's");
  app.add_option("--count", count, "In place of the scale's")
      ->check(CLI::Range(std::size_t{1}, kMostCount));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kCorrect : kBadUsage;
  }

  const Workload& workload = *std::ranges::find(kWorkloads, name, &Workload::name);
  const Load preset = scale == "full" ? workload.full : workload.small;
  const Load load{size.value_or(preset.size), count.value_or(preset.count)};
  if (load.size < workload.least_size || load.size > workload.most_size) {
    std::cerr << "--size: " << name << " takes " << workload.least_size << " to "
              << workload.most_size << '\n';
    return kBadUsage;
  }
  const std::optional<Result> result = RunWorkload(name, load);
  if (!result) {
    std::cerr << name << " does not apply to this heap\n";
    return kDoesNotApply;
  }
  std::cout << ToJson(name, load, *result).dump() << '\n';
  return result->correct ? kCorrect : kWrong;
}

}  // namespace
}  // namespace Bench

int main(int argc, char** argv) { return Bench::Main(argc, argv); }
