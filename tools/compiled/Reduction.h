#pragma once

// Reduces one failing program. Compiling is the cost, so most of the work is done in an executable
// whose statements can be turned off, and the compiler only confirms the result.

#include <filesystem>
#include <optional>
#include <string>

#include "models/compiled/Tree.h"
#include "tools/cli/Stopwatch.h"
#include "tools/compiled/Execute.h"
#include "tools/compiled/Finding.h"
#include "tools/compiled/Toolchain.h"

namespace Compiled {

class Reduction {
 public:
  // `file` was compiled as `build`, and one of its programs failed.
  Reduction(Toolchain& toolchain, const Build& build, Node file, Failure failure);

  // The quick part, with an executable of ToSource(file, true). Gives the likely group.
  std::string TurnOffStatements(const std::filesystem::path& switchable);

  // Gives the smallest file that was seen to fail. It compiles for about `seconds`, or for as long
  // as it takes to confirm the quick part.
  Finding Finish(double seconds);

 private:
  [[nodiscard]] bool IsAlike(const Outcome& outcome) const;
  [[nodiscard]] std::string GroupOf(const Node& file) const;
  bool FailsWhenCompiled(const Node& candidate);

  Toolchain& toolchain_;
  const Build build_;
  // These two always belong together.
  Node file_;
  Failure failure_;
  const Node alone_;  // The failing program without the others.
  std::optional<Node> thinned_;
};

}  // namespace Compiled
