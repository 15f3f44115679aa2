#include "tools/compiled/Toolchain.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <initializer_list>
#include <sstream>

#include "models/compiled/Runtime.h"
#include "models/runner/Files.h"

namespace Compiled {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostErrorBytes = 20'000;

// Empty if none of the names is a program.
fs::path FindProgram(std::initializer_list<const char*> names) {
  const char* const path = std::getenv("PATH");
  for (const char* const name : names) {
    std::istringstream folders(path != nullptr ? path : "/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      const fs::path program = fs::path(folder) / name;
      if (fs::is_regular_file(program) && access(program.c_str(), X_OK) == 0) {
        return fs::absolute(program);
      }
    }
  }
  return {};
}

fs::path FindCompiler(const char* variable, std::initializer_list<const char*> names) {
  const char* const chosen = std::getenv(variable);
  if (chosen == nullptr) return FindProgram(names);
  fs::path found = FindProgram({chosen});
  if (found.empty() && *chosen != '\0') {
    throw std::runtime_error(fmt::format("{} names {}, which is not a program", variable, chosen));
  }
  return found;
}

const char* ArchiveOf(bool checked) {
  return checked ? "lib/libmemory-checked.a" : "lib/libmemory.a";
}

}  // namespace

Toolchain::Toolchain(const fs::path& library)
    : prefix_(fs::absolute(library)),
      compilers_{{"clang", FindCompiler("TESTBED_CLANG", {"clang++-19", "clang++"})},
                 {"g++", FindCompiler("TESTBED_GXX", {"g++"})}},
      has_lld_(!FindProgram({"ld.lld"}).empty()) {
  std::erase_if(compilers_, [](const auto& entry) { return entry.second.empty(); });
  if (compilers_.empty()) {
    throw std::runtime_error(
        "compiled programs need clang++ or g++ on PATH, or in TESTBED_CLANG or TESTBED_GXX");
  }
  if (fs::is_regular_file(prefix_)) {
    prefix_ = scratch_.NewFolder();
    Run({FindProgram({"tar"})}, {"-xf", fs::absolute(library), "-C", prefix_});
  }
  for (const char* const part : {"include/memory/Memory.h", ArchiveOf(true), ArchiveOf(false)}) {
    if (!fs::exists(prefix_ / part)) {
      throw std::runtime_error(fmt::format("the library {} has no {}", library.native(), part));
    }
  }
  fs::create_directories(folder_ / kRuntimeFolder);
  for (const RuntimeFile& file : RuntimeFiles()) {
    Models::WriteFile(folder_ / kRuntimeFolder / file.name, file.text);
  }
  const fs::path runtime = kRuntimeFolder;
  Run(Command({compilers_.begin()->first, 1}), {"-c", runtime / "Driver.cc", runtime / "Run.cc"});
}

std::vector<std::string> Toolchain::Compilers() const {
  std::vector<std::string> names;
  names.reserve(compilers_.size());
  for (const auto& [name, path] : compilers_) names.push_back(name);
  return names;
}

bool Toolchain::CanSanitize(const std::string& compiler) {
  if (!can_sanitize_.contains(compiler)) {
    Models::WriteFile(folder_ / "probe.cpp", "int main() {}\n");
    try {
      Run(Command({.compiler = compiler, .sanitized = true}), {"probe.cpp", "-o", "probe"});
      can_sanitize_[compiler] = true;
    } catch (const std::runtime_error&) {
      can_sanitize_[compiler] = false;
    }
  }
  return can_sanitize_[compiler];
}

std::vector<std::string> Toolchain::Command(const Build& build) const {
  if (!compilers_.contains(build.compiler)) {
    throw std::runtime_error(build.compiler + " is needed, and is not installed");
  }
  std::vector<std::string> command = {
      compilers_.at(build.compiler),        "-std=c++20", "-w", "-pthread", "-I.",
      "-I" + (prefix_ / "include").native()};
  std::istringstream flags(build.Flags());
  for (std::string flag; flags >> flag;) command.push_back(flag);
  if (build.sanitized) command.emplace_back("-g1");
  if (has_lld_) command.emplace_back("-fuse-ld=lld");
  return command;
}

void Toolchain::Run(std::vector<std::string> command, const std::vector<std::string>& more) const {
  command.insert(command.end(), more.begin(), more.end());
  const fs::path log = folder_ / "log";
  fs::remove(log);
  const int exit_code = Cli::Run({command, {{"TMPDIR", folder_}, {"LC_ALL", "C"}}, folder_, log});
  if (exit_code == 0) return;
  const std::string said = Models::ReadFile(log, kMostErrorBytes);
  // A compiler that was killed, or that could not write, says nothing about the program.
  const bool judged = exit_code == 1 && said.find("No space left") == std::string::npos &&
                      said.find("Killed") == std::string::npos;
  if (judged) throw CompileError(said);
  throw std::runtime_error(fmt::format("{} failed with {}: {}", command[0], exit_code, said));
}

void Toolchain::PrecompileHeader(const Build& build) {
  if (precompiled_ == build) return;
  // Each compiler looks for its own kind of file beside a header that -include names.
  Models::WriteFile(folder_ / "Header.h",
                    fmt::format("#include \"{}/Support.h\"\n", kRuntimeFolder));
  for (const char* const old : {"Header.h.pch", "Header.h.gch"}) fs::remove(folder_ / old);
  std::vector<std::string> command = Command(build);
  const bool clang = build.compiler == "clang";
  if (clang) command.emplace_back("-fpch-instantiate-templates");
  Run(command, {"-c", "-xc++-header", "Header.h", "-o", clang ? "Header.h.pch" : "Header.h.gch"});
  precompiled_ = build;
}

fs::path Toolchain::Compile(const std::string& source, const Build& build,
                            const std::string& name) {
  Models::WriteFile(folder_ / (name + kExtension), source);
  std::vector<std::string> command = Command(build);
  if (precompiled_ == build) command.insert(command.end(), {"-include", "Header.h"});
  Run(command,
      {name + kExtension, "Driver.o", "Run.o", prefix_ / ArchiveOf(build.checked), "-o", name});
  return folder_ / name;
}

}  // namespace Compiled
