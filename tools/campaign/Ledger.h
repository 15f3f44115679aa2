#pragma once

// A campaign's findings. Workers and the `findings` command may change them at the same time.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tools/campaign/Folder.h"

namespace Campaign {

// These bound the space that findings take.
inline constexpr size_t kMaxOpenFindings = 100;
inline constexpr size_t kMaxVariants = 12;
inline constexpr size_t kMaxSymptoms = 200;

// A minimised failure, with the contents of its files.
struct Evidence {
  std::string target;
  std::string symptom;  // As the fuzzer reported it.
  Variant variant;      // Less the names of its files, and the command.
  bool has_input = false;
  bool is_trace = false;
  std::string contents;
  std::string original;  // The input before it was minimised.
  std::string log;
};

bool IsOpen(const Finding& finding);

// The variant to show: the smallest that still fails, and a trace if there is one.
const Variant& LeadOf(const Finding& finding);

bool IsTrace(const Variant& variant);

class Ledger {
 public:
  explicit Ledger(const Folder& folder) : folder_(folder) {}

  [[nodiscard]] Index Read() const;
  void Update(const std::function<void(Index&)>& change) const;

  // Adds it to the finding with the same cause, or as a new one. If it ties several findings
  // together, they become one.
  void Record(Evidence evidence, const Limits& limits) const;

  [[nodiscard]] fs::path PathOf(const std::string& name) const;
  [[nodiscard]] std::string ReplayCommand(const std::string& target, const Variant& variant,
                                          const Limits& limits) const;

 private:
  void Store(Evidence& evidence, const Limits& limits) const;

  const Folder& folder_;
};

// Whether a failure of this snapshot may belong to the finding. A fixed bug explains nothing in
// later code, but the campaign may still be running the programs that had it.
bool Applies(const Finding& finding, const std::string& target, const Snapshot& snapshot);

// Failures that are saved, but not yet minimised and grouped.
size_t CountWaitingFailures(const Folder& folder);

// Throws if there is none.
Finding& FindingNumbered(Index& index, uint64_t id);

}  // namespace Campaign
