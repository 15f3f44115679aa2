#include "tools/compiled/Execute.h"

#include <fmt/core.h>

#include <sstream>
#include <stdexcept>

#include "models/runner/Files.h"
#include "tools/cli/Process.h"

namespace Compiled {

namespace fs = std::filesystem;

Outcome Execute(const fs::path& executable, const Setting& setting,
                const std::vector<std::string>& more, const std::set<size_t>& turned_off) {
  std::string off;
  for (const size_t id : turned_off) off += fmt::format("{} ", id);
  Cli::Process process = {
      .arguments = {executable, setting.program, std::to_string(setting.input),
                    setting.stress == kReference ? "default" : setting.stress},
      .environment = {{"COMPILED_OFF", off},
                      {"ASAN_OPTIONS", fmt::format("detect_leaks=0:detect_stack_use_after_return=1:"
                                                   "symbolize={:d}",
                                                   turned_off.empty())}},
      .output = executable.native() + ".out",
      .errors = executable.native() + ".err"};
  process.arguments.insert(process.arguments.end(), more.begin(), more.end());
  fs::remove(process.output);
  fs::remove(process.errors);
  const int exit_code = Cli::Run(process);

  Outcome outcome;
  std::istringstream lines(Models::ReadFile(process.output));
  for (std::string verdict, stress; lines >> verdict;) {
    if (verdict == "discarded") {
      outcome.discarded = true;
      break;
    }
    lines >> stress;
    ++outcome.covered.counts["runs"];
    if (verdict == "failed") {
      Failure& failure = outcome.failure.emplace();
      failure.setting = {setting.program, setting.input, stress};
      std::getline(lines >> failure.oracle >> std::ws, failure.difference);
      failure.log = Models::ReadFile(process.errors);
      break;
    }
    for (const char* const name : {"cycles", "young cycles", "moves"}) {
      uint64_t count = 0;
      lines >> count;
      outcome.covered.counts[name] += count;
    }
  }
  if (exit_code != 0 && !outcome.failure && !outcome.discarded) {
    throw std::runtime_error(fmt::format("the program {} could not be run: {}", setting.program,
                                         Models::ReadFile(process.errors)));
  }
  return outcome;
}

const std::vector<std::string>& AllStresses() {
  static const std::vector<std::string> kAll = [] {
    std::vector<std::string> all = {""};
    for (const char* const mode : {"collect", "move", "step", "verify"}) {
      for (const std::string& others : std::vector(all)) {
        all.push_back(others.empty() ? mode : fmt::format("{},{}", others, mode));
      }
    }
    all.front() = "default";
    return all;
  }();
  return kAll;
}

Failure Refusal(const Setting& setting, const CompileError& error) {
  const std::string said = error.what();
  const size_t first = said.find("error");
  const size_t start = first == std::string::npos ? 0 : first;
  return {setting, kRefused, said.substr(start, said.find('\n', start) - start), said};
}

std::optional<Failure> Replay(Toolchain& toolchain, const Finding& finding) {
  const Setting& setting = finding.failure.setting;
  if (finding.build.sanitized && !toolchain.CanSanitize(finding.build.compiler)) {
    throw std::runtime_error(finding.build.compiler + " is needed with AddressSanitizer");
  }
  try {
    const Outcome outcome = Execute(toolchain.Compile(finding.source, finding.build, "replayed"),
                                    setting, AllStresses());
    if (outcome.discarded) throw std::runtime_error("the program is too large to be judged");
    return outcome.failure;
  } catch (const CompileError& error) {
    if (finding.failure.oracle == kRefused) return Refusal(setting, error);
    throw std::runtime_error(fmt::format("the program does not compile:\n{}", error.what()));
  }
}

}  // namespace Compiled
