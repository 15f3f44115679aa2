#pragma once

// Takes a worker's failures to the ledger, and rations the time spent on minimising them.

#include "tools/campaign/Triage.h"
#include "tools/cli/Stopwatch.h"

namespace Campaign {

class Intake {
 public:
  Intake(const Folder& folder, const Cli::Workspace& workspace, const Folder::Desk& desk,
         const Limits& limits);

  // A new symptom is always minimised. One on record is minimised only while that takes a small
  // part of the time, and is otherwise just counted.
  void Receive(const Failure& failure);

  // Finishes the failures that an earlier run was stopped in the middle of.
  void EmptyInbox();

 private:
  [[nodiscard]] bool CountAsRepeat(const Failure& failure) const;
  void ExaminePending();

  const Folder& folder_;
  const Ledger ledger_;
  const fs::path pending_;
  const Limits limits_;
  const Triage triage_;
  const Cli::Stopwatch age_;
  double seconds_examining_ = 0;
};

}  // namespace Campaign
