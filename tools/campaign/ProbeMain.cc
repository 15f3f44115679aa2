// Prints the ways of moving under which a trace fails, one a line. A replay stops at the first.

#include <fmt/core.h>

#include <exception>
#include <utility>

#include "models/runner/Input.h"
#include "models/runner/Isolate.h"
#include "models/runner/Run.h"

int main(int argc, char** argv) try {
  using Models::Moving;
  if (argc != 2) {
    fmt::print(stderr, "Usage: {} FILE\n", argv[0]);
    return 2;
  }
  const Models::Program program = Models::ReadInput(argv[1]).program;
  for (const auto& [moving, name] :
       {std::pair(Moving::kNever, "never"), std::pair(Moving::kOneCycle, "one-cycle"),
        std::pair(Moving::kTwoCycle, "two-cycle")}) {
    const auto run = [&] { Models::RunOrDie(program, moving); };
    if (!Models::RunInChild(run, Models::Detail::kKindOnly)) continue;
    fmt::print("{}\n", name);
    // A bug that needs no moving says nothing by also failing with it.
    if (moving == Moving::kNever) break;
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
