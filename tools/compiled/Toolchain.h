#pragma once

// Compiles generated files against one build of the library, with the machine's own compilers.

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/cli/Process.h"
#include "tools/compiled/Finding.h"

namespace Compiled {

// The workspace's names for the program that searches, and for the library that it is given.
inline constexpr char kRunner[] = "compiled_runner";
inline constexpr char kLibrary[] = "compiled_library";

// Its message is what the compiler said.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Toolchain {
 public:
  // `library` is a folder with include/ and lib/, or a tar file of one. Throws if it is neither, or
  // if there is no compiler.
  explicit Toolchain(const std::filesystem::path& library);

  // "clang", "g++" or both.
  [[nodiscard]] std::vector<std::string> Compilers() const;
  // False if the compiler's runtime for AddressSanitizer is not installed.
  bool CanSanitize(const std::string& compiler);

  // Makes later calls of Compile with this build cheaper. It pays after about three of them.
  void PrecompileHeader(const Build& build);
  // Gives the executable, which replaces the last one of this name. Throws CompileError.
  std::filesystem::path Compile(const std::string& source, const Build& build,
                                const std::string& name);

 private:
  [[nodiscard]] std::vector<std::string> Command(const Build& build) const;
  void Run(std::vector<std::string> command, const std::vector<std::string>& more) const;

  Cli::Scratch scratch_;
  const std::filesystem::path folder_ = scratch_.NewFolder();
  std::filesystem::path prefix_;
  std::map<std::string, std::filesystem::path> compilers_;
  std::map<std::string, bool> can_sanitize_;
  bool has_lld_;
  std::optional<Build> precompiled_;
};

}  // namespace Compiled
