// Tries every interleaving of the handshake. Exit status: 0 if all held, 1 if not, 2 for bad usage.

#include <CLI/CLI.hpp>
#include <iostream>

#include "properties/handshake/Search.h"

int main(int argc, char** argv) try {
  Interleavings::Bound bound;
  CLI::App app("Tries every interleaving of three threads in the safe-point handshake.");
  app.add_option("--moves", bound.moves, "The most moves in a row; no limit by default")
      ->check(CLI::Range(1, 1000));
  app.add_option("--stops", bound.stops, "The most stops that succeed")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const Interleavings::Result result = Interleavings::Search(bound);
  if (!result.violation.empty()) {
    std::cout << "FAILED: " << result.violation << '\n';
    return 1;
  }
  std::cout << "Held in " << result.states << " states, by " << result.transitions
            << " transitions, up to " << result.depth << " moves deep"
            << (result.exhausted ? "; more moves reach no other state.\n" : ".\n");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
