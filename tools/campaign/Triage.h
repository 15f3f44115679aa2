#pragma once

// Reproduces and minimises a fuzzer's failure, with a workspace's programs.

#include <optional>
#include <string>

#include "models/runner/Finding.h"
#include "tools/campaign/Fuzzer.h"
#include "tools/campaign/Ledger.h"
#include "tools/cli/Workspace.h"

namespace Campaign {

std::string SymptomOf(const Failure& failure);

class Triage {
 public:
  Triage(const Cli::Workspace& workspace, fs::path scratch, const Limits& limits)
      : workspace_(workspace), scratch_(std::move(scratch)), limits_(limits) {}

  // A failure that does not happen again is still evidence, and is kept as it came.
  [[nodiscard]] Evidence Examine(const Failure& failure) const;

  // Whether the stored file fails, in any way and in either build.
  [[nodiscard]] bool StillFails(const Target& target, const fs::path& file) const;

 private:
  [[nodiscard]] std::optional<Models::Finding> Replay(const Models::Program& program,
                                                      const std::string& build, bool shrink) const;
  [[nodiscard]] std::set<std::string> Probe(const Models::Finding& finding,
                                            const std::string& build) const;
  [[nodiscard]] Fuzzer FuzzerFor(const Target& target, const std::string& build) const;
  bool ExamineAsTrace(const Failure& failure, Evidence& evidence) const;
  void ExamineAsBytes(const Failure& failure, Evidence& evidence) const;

  const Cli::Workspace& workspace_;
  fs::path scratch_;
  Limits limits_;
};

}  // namespace Campaign
