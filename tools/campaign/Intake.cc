#include "tools/campaign/Intake.h"

#include <algorithm>

#include "models/program/Bytes.h"
#include "tools/campaign/Cause.h"

namespace Campaign {
namespace {

// The parts of a worker's time that may go to a known symptom: when the input could hold the known
// bug, and when it lacks something that the bug needs, and so may be another.
constexpr double kShareForLikelyRepeats = 0.1;
constexpr double kShareForDoubtfulRepeats = 0.4;

bool CouldHold(const Failure& failure, const Finding& finding) {
  if (!TargetNamed(failure.target).takes_traces) return true;
  const Cause used = CauseOf(Models::Decode(failure.input));
  return std::ranges::any_of(finding.variants, [&](const Variant& variant) {
    return std::ranges::includes(used.features, variant.cause.features) &&
           std::ranges::includes(used.settings, variant.cause.settings);
  });
}

}  // namespace

Intake::Intake(const Folder& folder, const Cli::Workspace& workspace, const Folder::Desk& desk,
               const Limits& limits)
    : folder_(folder),
      ledger_(folder),
      pending_(desk.Pending()),
      limits_(limits),
      triage_(workspace, desk.Scratch(), limits) {}

void Intake::Receive(const Failure& failure) {
  if (CountAsRepeat(failure)) return;
  folder_.Write(pending_, Serialise(failure));
  ExaminePending();
}

void Intake::EmptyInbox() {
  for (const fs::path& file : FilesIn(folder_.Inbox())) {
    if (folder_.OutOfSpace()) return;
    std::error_code taken_by_another;
    fs::rename(file, pending_, taken_by_another);
    if (!taken_by_another) ExaminePending();
  }
}

bool Intake::CountAsRepeat(const Failure& failure) const {
  const std::string symptom = SymptomOf(failure);
  const double share_spent = seconds_examining_ / age_.Seconds();
  bool counted = false;
  ledger_.Update([&](Index& index) {
    for (const bool likely : {true, false}) {
      if (share_spent < (likely ? kShareForLikelyRepeats : kShareForDoubtfulRepeats)) return;
      const auto found = std::ranges::find_if(index.findings, [&](const Finding& finding) {
        return Applies(finding, failure.target, failure.snapshot) &&
               (finding.symptoms.contains(symptom) || finding.symptoms.size() >= kMaxSymptoms) &&
               (!likely || CouldHold(failure, finding));
      });
      if (found == index.findings.end()) continue;
      ++found->hits;
      counted = true;
      return;
    }
  });
  return counted;
}

void Intake::ExaminePending() {
  if (folder_.OutOfSpace()) return;
  const Cli::Stopwatch spent;
  Evidence evidence = triage_.Examine(Load<Failure>(pending_));
  // A replay that could not write its result may have passed for one that held.
  if (folder_.OutOfSpace()) return;
  ledger_.Record(std::move(evidence), limits_);
  fs::remove(pending_);
  seconds_examining_ += spent.Seconds();
}

}  // namespace Campaign
