#pragma once

// Turns every way in which a program can end its process into a finding.

#include <chrono>
#include <string>
#include <string_view>

#include "models/program/Program.h"
#include "models/runner/Finding.h"

namespace Models {

// It starts as kHangLimit.
void SetHangLimit(std::chrono::milliseconds limit);

// While this exists, a sanitizer's report, an abort, a crash or a hang is blamed on the program.
class WatchedRun {
 public:
  // `context` begins each difference; it says how the program is being run, if not as written.
  explicit WatchedRun(const Program& program, std::string_view context = {});
  WatchedRun(const WatchedRun&) = delete;
  WatchedRun& operator=(const WatchedRun&) = delete;
  ~WatchedRun();

  // Reports the finding and aborts, since the heap can no longer be trusted.
  [[noreturn]] void Fail(std::string_view kind, size_t operation,
                         std::string_view difference) const;

  // Fails if LeakSanitizer, when linked, finds a leak. Takes tens of milliseconds.
  void CheckForLeaks() const;
};

// Symbolising a stack takes far longer than running a program, and shrinking needs only the kind.
enum class Detail : uint8_t { kFull, kKindOnly };

// From now on a finding is written to this file as a trace, instead of being reported.
void DivertFindings(const std::string& path, Detail detail);

}  // namespace Models
