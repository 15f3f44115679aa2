// Threads that really run at once on one heap, for ThreadSanitizer to watch.

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "fuzz/stress/Stress.h"

int main(int argc, char** argv) try {
  Stress::Settings settings;
  double seconds = 10;
  const std::map<std::string, double> units = {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
  CLI::App app("Runs self-checking threads on one heap. A failed check aborts.");
  app.add_option("--threads", settings.threads, "How many run at once")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  app.add_option("--time", seconds, "How long to run, such as 30s or 10m")
      ->transform(CLI::AsNumberWithUnit(units))
      ->check(CLI::Range(0.001, 1e7))
      ->capture_default_str();
  app.add_option("--seed", settings.seed, "For the threads' choices")->capture_default_str();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  settings.time = std::chrono::milliseconds(static_cast<std::int64_t>(seconds * 1000));
  Stress::Run(settings);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
