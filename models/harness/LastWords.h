#pragma once

#include <functional>
#include <optional>
#include <string>

namespace Models {

struct LastWords {
  bool aborted = false;
  std::string text;  // All that it printed.
};

// Runs `action` in a forked child, where an abort is no finding and dumps no core. Gives nothing if
// the OS refuses a child.
std::optional<LastWords> HearLastWords(const std::function<void()>& action);

}  // namespace Models
