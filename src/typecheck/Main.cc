// The `main` that MEMORY_CHECK_TYPES gives. Its options are spelt as libFuzzer's, so one command
// line serves the property test and the fuzzer.

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "typecheck/TypeCheck.h"

namespace Memory::Detail {
namespace {

enum ExitCode : std::uint8_t { kHeld, kFinding, kBadInput };

template <class Number>
bool ReadOption(std::string_view word, std::string_view option, Number& number) {
  if (!word.starts_with(option)) return false;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data() + option.size(), end, number);
  return error == std::errc() && stop == end;
}

// In this process, so that a debugger stops at the failure.
ExitCode Replay(TestedTypes types, const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<std::uint8_t> input(4096);  // More than a program uses.
  file.read(reinterpret_cast<char*>(input.data()), std::ssize(input));
  if (!file.is_open() || file.bad()) {
    std::perror(path);
    return kBadInput;
  }
  input.resize(file.gcount());
  RunTypeProgram(types, input, true);
  std::printf("%s: held\n", path);
  return kHeld;
}

void Save(const std::vector<std::uint8_t>& input) {
  const std::string_view bytes(reinterpret_cast<const char*>(input.data()), input.size());
  const char* const outputs = std::getenv("TEST_UNDECLARED_OUTPUTS_DIR");
  const std::string path = std::string(outputs != nullptr ? outputs : ".") + "/crash-" +
                           std::to_string(std::hash<std::string_view>()(bytes));
  if (std::ofstream(path, std::ios::binary) << bytes << std::flush) {
    std::fprintf(stderr, "To replay it, give this program the file %s\n", path.c_str());
  } else {
    std::perror(("Not saved in " + path).c_str());
  }
}

}  // namespace

int TypeCheckMain(TestedTypes types, int argc, char** argv) {
  TypeCheckOptions options;
  std::vector<const char*> files;
  for (const char* const argument : std::span(argv, argc).subspan(1)) {
    const std::string_view word = argument;
    if (!word.starts_with('-')) {
      files.push_back(argument);
    } else if (!(ReadOption(word, "-runs=", options.programs) && options.programs != 0) &&
               !ReadOption(word, "-seed=", options.seed)) {
      const bool asked = word == "--help" || word == "-help=1";
      if (!asked) std::fprintf(stderr, "%s: unknown option, or bad number\n", argument);
      std::fprintf(asked ? stdout : stderr, "Usage: %s [-runs=N] [-seed=N] [FILE...]\n", argv[0]);
      return asked ? kHeld : kBadInput;
    }
  }
  for (const char* const file : files) {
    if (Replay(types, file) != kHeld) return kBadInput;
  }
  if (!files.empty()) return kHeld;

  const TypeCheckResult result = SearchTypes(types, options);
  if (!result) {
    std::fputs(result.message.c_str(), stderr);
    Save(result.input);
    return kFinding;
  }
  std::printf("No fault found in %zu programs.\n", options.programs);
  return kHeld;
}

}  // namespace Memory::Detail
