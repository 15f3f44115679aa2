#include "tools/cli/Output.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace Cli {
namespace {

// File names and logs must not be able to command the terminal.
std::string Harmless(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return shown;
}

}  // namespace

void Output::Say(std::string_view text) const {
  if (json) return;
  ClearProgress();
  fmt::print("{}\n", Harmless(text));
  std::fflush(stdout);
}

void Output::Give(const Json& result) const {
  if (!json) return;
  ClearProgress();
  fmt::print("{}\n", result.dump(2, ' ', false, Json::error_handler_t::replace));
}

ExitCode Output::Refuse(const std::vector<std::string>& errors) const {
  ClearProgress();
  for (const std::string& error : errors) fmt::print(stderr, "testbed: {}\n", Harmless(error));
  Give({{"verdict", "error"}, {"errors", errors}});
  return ExitCode::kBadInput;
}

void ShowProgress(std::string_view line) {
  winsize terminal = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  // A line that wrapped could not be erased.
  if (terminal.ws_col != 0) line = line.substr(0, terminal.ws_col - 1);
  fmt::print(stderr, "\r\033[K{}", Harmless(line));
}

void ClearProgress() { ShowProgress(""); }

Json ToJson(const Models::Finding& finding) {
  return {{"failure", finding.Kind()},
          {"operation", finding.operation < finding.program.operations.size()
                            ? Json(finding.operation + 1)
                            : Json()},
          {"difference", finding.Difference()},
          {"trace", Models::ToTrace(finding)},
          {"log", finding.log}};
}

}  // namespace Cli
