#pragma once

// Results go to standard output, as text or JSON. Errors and progress go to standard error.

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "models/runner/Finding.h"

namespace Cli {

using Json = nlohmann::ordered_json;

enum class ExitCode : int { kHeld = 0, kFinding = 1, kBadInput = 2, kCannotTell = 125 };

struct Output {
  bool json = false;

  // Each of these two prints only in its own mode.
  void Say(std::string_view text) const;
  void Give(const Json& result) const;

  [[nodiscard]] ExitCode Refuse(const std::vector<std::string>& errors) const;
};

// One line that the next replaces. Shown only on a terminal.
void ShowProgress(std::string_view line);
void ClearProgress();

Json ToJson(const Models::Finding& finding);

}  // namespace Cli
