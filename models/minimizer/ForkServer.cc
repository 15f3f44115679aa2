#include "models/minimizer/ForkServer.h"

#include <algorithm>
#include <array>

#include "models/minimizer/Signature.h"
#include "models/program/Bytes.h"
#include "models/runner/Isolate.h"

// Null in a build without a sanitizer.
extern "C" [[gnu::weak]] void __sanitizer_symbolize_pc(void* pc, const char* format, char* text,
                                                       size_t size);

namespace Models {
namespace {

using std::chrono::milliseconds;

// A hang is searched for with a short limit and confirmed with a long one. If what remains was
// merely slow, the search repeats with the next.
constexpr milliseconds kShortHangLimits[] = {milliseconds(20), milliseconds(500)};

// The children inherit this process's connection to the symbolizer. Otherwise each would start its
// own, which reads the debugging information afresh.
void StartSymbolizer() {
  std::array<char, 256> ignored = {};
  if (__sanitizer_symbolize_pc == nullptr) return;
  __sanitizer_symbolize_pc(__builtin_return_address(0), "%f", ignored.data(), ignored.size());
}

bool AreAlike(const std::optional<Finding>& candidate, const Finding& original) {
  return candidate &&
         SignatureOf(candidate->program.provenance) == SignatureOf(original.program.provenance);
}

Minimized Search(const Finding& finding, const MinimizeOptions& options) {
  // An address error is known by the function that made it, which takes the full report.
  const bool needs_report =
      finding.Difference().find("AddressSanitizer") != std::string::npos && finding.Kind() != kLeak;
  if (needs_report) StartSymbolizer();
  const auto trial = [&](const Program& candidate) {
    std::optional<Finding> result = ReplayInChild(
        candidate, needs_report ? Detail::kFull : Detail::kKindOnly, finding.Kind() == kLeak);
    // A failure that a trace shows as written must not come to need another way of running it.
    const bool keeps_way = result && (MovingOf(*result) == Moving::kAsWritten ||
                                      MovingOf(*result) == MovingOf(finding));
    return keeps_way && AreAlike(result, finding) ? result : std::nullopt;
  };
  return Minimize(finding, trial, options);
}

bool Confirm(Minimized& minimized) {
  std::optional<Finding> replayed = Replay(minimized.finding.program);
  if (!AreAlike(replayed, minimized.finding)) return false;
  minimized.finding = std::move(*replayed);
  return true;
}

// The original has already hung for the whole limit, now or when it was recorded. What remains
// needs all of it again only if its counts are large enough to make a sound collector slow.
milliseconds LimitToConfirm(const Program& program, milliseconds hang_limit) {
  if (!FitsInBytes(program)) return hang_limit;
  return std::clamp(hang_limit / 5, std::min(hang_limit, milliseconds(1000)), hang_limit);
}

std::optional<Minimized> MinimizeHangQuickly(const Program& program, milliseconds hang_limit,
                                             const MinimizeOptions& options) {
  std::optional<Minimized> confirmed;
  for (const milliseconds short_limit : kShortHangLimits) {
    SetHangLimit(std::min(short_limit, hang_limit));
    const std::optional<Finding> finding = ReplayInChild(program, Detail::kKindOnly, false);
    if (!finding || finding->Kind() != kHang) break;
    Minimized minimized = Search(*finding, options);
    SetHangLimit(LimitToConfirm(minimized.finding.program, hang_limit));
    if (!Confirm(minimized)) continue;
    confirmed = std::move(minimized);
    break;
  }
  SetHangLimit(hang_limit);
  return confirmed;
}

}  // namespace

std::optional<Minimized> MinimizeInChildren(const Program& program, milliseconds hang_limit,
                                            const MinimizeOptions& options) {
  SetHangLimit(hang_limit);
  // Waiting for a recorded hang to use up the whole limit would tell nothing new.
  const bool recorded_hang = program.provenance.oracle == kHang;
  std::optional<Finding> finding = recorded_hang ? std::nullopt : Replay(program);
  if (recorded_hang || (finding && finding->Kind() == kHang)) {
    if (auto minimized = MinimizeHangQuickly(program, hang_limit, options)) return minimized;
    if (recorded_hang) finding = Replay(program);
  }
  if (!finding) return std::nullopt;
  Minimized minimized = Search(*finding, options);
  if (!Confirm(minimized)) minimized = {*finding, minimized.trials, false};
  return minimized;
}

}  // namespace Models
