#include "bench/driver/Session.h"

#include <stdexcept>

#include "models/runner/Files.h"

namespace Bench {
namespace {

std::string TargetOf(const std::string& program, const std::string& compiler) {
  return "bench_" + program + "_" + compiler;
}

}  // namespace

void Session::Build(const std::vector<std::string>& programs) const {
  std::vector<std::string> targets;
  targets.reserve(programs.size());
  for (const std::string& program : programs) targets.push_back(TargetOf(program, compiler));
  workspace.Build(targets);
}

std::string Session::PathOf(const std::string& program) const {
  return workspace.PathOf(TargetOf(program, compiler));
}

Printed Session::Run(std::vector<std::string> arguments) {
  const std::filesystem::path folder = scratch.NewFolder();
  const Cli::Process process = {
      .arguments = std::move(arguments), .output = folder / "output", .errors = folder / "errors"};
  const int exit_code = Cli::Run(process);
  return {exit_code, Models::ReadFile(process.output), Models::ReadFile(process.errors)};
}

std::string Session::RunTool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "/usr/bin/env");
  const Printed printed = Run(arguments);
  if (printed.exit_code != 0) throw std::runtime_error(arguments[1] + " failed: " + printed.errors);
  return printed.output;
}

}  // namespace Bench
