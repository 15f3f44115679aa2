#include "models/minimizer/Minimizer.h"

#include <algorithm>
#include <string>
#include <unordered_set>
#include <utility>

#include "models/generator/Shrink.h"
#include "models/minimizer/Rewrites.h"
#include "models/program/Text.h"

namespace Models {
namespace {

using Clock = std::chrono::steady_clock;

struct OutOfPatience {};

class Minimizer {
 public:
  Minimizer(const Finding& finding, const Trial& trial, const MinimizeOptions& options)
      : best_{finding}, trial_(trial), options_(options) {}

  Minimized Run() && {
    try {
      DropWhatNeverRan();
      do {
        Shrink(Best(), [this](const Program& candidate) { return Try(candidate); });
      } while (TryRewrites(Best(), [this](const Program& candidate) { return Try(candidate); }));
      best_.locally_minimal = true;
    } catch (const OutOfPatience&) {
      best_.locally_minimal = false;
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] Program Best() const {
    return {best_.finding.program.heap, best_.finding.program.operations, {}};
  }

  void DropWhatNeverRan() {
    Program candidate = Best();
    if (best_.finding.operation + 1 >= candidate.operations.size()) return;
    candidate.operations.resize(best_.finding.operation + 1);
    Try(candidate);
  }

  bool Try(const Program& candidate) {
    std::string text = Print(candidate);
    if (rejected_.contains(text)) return false;
    if (Clock::now() - start_ >= options_.patience) throw OutOfPatience();
    ++best_.trials;
    std::optional<Finding> finding = trial_(candidate);
    if (!finding) {
      rejected_.insert(std::move(text));
      return false;
    }
    best_.finding = std::move(*finding);
    if (options_.on_progress) options_.on_progress(best_);
    return true;
  }

  Minimized best_;
  const Trial& trial_;
  const MinimizeOptions& options_;
  const Clock::time_point start_ = Clock::now();
  std::unordered_set<std::string> rejected_;  // Each round meets most of the last one's again.
};

}  // namespace

Minimized Minimize(const Finding& finding, const Trial& trial, const MinimizeOptions& options) {
  return Minimizer(finding, trial, options).Run();
}

}  // namespace Models
