#pragma once

// Builds the program of tools/faults/hunter from changed code, and runs it.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/cli/Process.h"
#include "tools/copy/Copy.h"
#include "tools/faults/Fault.h"

namespace Faults {

inline constexpr char kLibFuzzer[] = "libfuzzer";
inline constexpr const char* kEngines[] = {kLibFuzzer, "rapidcheck", "stress"};

struct Search {
  std::string engine;
  uint32_t seed;
  std::chrono::milliseconds limit;  // Of processor time.
};

struct Hunt {
  [[nodiscard]] bool Caught() const { return !oracle.empty(); }

  std::string oracle;  // Or another kind of failure.
  uint64_t programs = 0;
  double seconds = 0;  // Of processor time, start-up included.
  bool fails_unchanged_code = false;
  bool held_on_replay = false;
  std::filesystem::path input;  // The last program that ran, as bytes.
};

struct Shrunk {
  size_t operations = 0;
  std::string contents;
};

// Each function throws if the program gives no answer.
class Hunter {
 public:
  // Throws Copy::BuildError.
  Hunter(Copy::Folder& copy, const Copy::Tree& tree, Target target);

  // Each starts with no corpus.
  std::vector<Hunt> Run(std::span<const Search> searches, size_t jobs);
  // Takes back a catch unless its input, run alone, fails here and holds on the unchanged code.
  void Confirm(Hunt& hunt, Hunter& unchanged);
  // Such an input shows a real bug, which no later search may reach, so this moves it to the cache.
  void KeepFailureOfUnchanged(Hunt& hunt) const;
  // Gives nothing if the input holds when run alone.
  std::optional<Shrunk> Shrink(const std::filesystem::path& input);
  // The first of the files that fails.
  std::optional<std::filesystem::path> Replay(std::span<const std::filesystem::path> files);

 private:
  Cli::Process Prepare(std::vector<std::string> arguments);
  std::string Ask(std::vector<std::string> arguments);

  std::string name_;
  std::filesystem::path program_;
  Cli::Scratch scratch_;
};

}  // namespace Faults
