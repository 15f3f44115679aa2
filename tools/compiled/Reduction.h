#pragma once

// Reduces one failing program. Compiling is the cost, so most of the work is done in an executable
// whose statements can be turned off, and the compiler only confirms the result.

#include <filesystem>
#include <optional>
#include <string>

#include "models/compiled/Tree.h"
#include "tools/compiled/Execute.h"
#include "tools/compiled/Finding.h"
#include "tools/compiled/Toolchain.h"

namespace Compiled {

class Reduction {
 public:
  // `file` was compiled as `build`, and one of its programs failed.
  Reduction(Toolchain& toolchain, const Build& build, Node file, Failure failure);

  [[nodiscard]] const std::string& Program() const { return failure_.setting.program; }

  // The quick part. `switchable` is ToSource(file, true), compiled as `build`, which may optimise
  // less than the first did. Gives false if the program does not fail there.
  bool TurnOffStatements(const std::filesystem::path& switchable, const Build& build);
  // What the quick part found, or nothing.
  [[nodiscard]] std::string LikelyGroup() const;

  // Gives the smallest file that was seen to fail. It compiles for about `seconds`, or for as long
  // as it takes to confirm the quick part.
  Finding Finish(double seconds);

 private:
  struct Version {
    Node file;
    Build build;
  };

  [[nodiscard]] bool IsAlike(const Outcome& outcome) const;
  [[nodiscard]] std::string GroupOf(const Version& version) const;
  bool FailsWhenCompiled(const Version& candidate);

  Toolchain& toolchain_;
  // These two always belong together.
  Version best_;
  Failure failure_;
  const Node alone_;  // The failing program without the others.
  std::optional<Version> thinned_;
};

}  // namespace Compiled
