#include "tools/compiled/Finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>
#include <stdexcept>

#include "models/runner/Files.h"

namespace Compiled {
namespace {

namespace fs = std::filesystem;

constexpr char kTitle[] =
    "// A generated program that failed. `testbed replay` compiles and runs it.\n";
constexpr std::string_view kEndOfComment = "#line 1\n";
constexpr size_t kLargestFile = size_t{4} << 20;

fs::path LogOf(fs::path file) { return file.replace_extension(".log"); }

// Only flags that the search itself uses are accepted, so a file cannot give the compiler others.
Build ParseBuild(const std::string& compiler, const std::string& flags) {
  if (compiler != "clang" && compiler != "g++") {
    throw std::runtime_error("the compiler must be clang or g++");
  }
  for (int choice = 0; choice < 16; ++choice) {
    Build build = {compiler, choice % 4, (choice & 4) != 0, (choice & 8) != 0};
    if (build.Flags() == flags) return build;
  }
  throw std::runtime_error("the flags must be as in \"" + Build{"", 2, true, true}.Flags() + "\"");
}

Finding Parse(const std::string& text) {
  const size_t end = text.find(kEndOfComment);
  if (end == std::string::npos) throw std::runtime_error("it is not a finding of `compiled`");
  std::map<std::string, std::string> values;
  std::istringstream comment(text.substr(0, end));
  for (std::string line; std::getline(comment, line);) {
    const size_t colon = line.find(": ");
    if (!line.starts_with("// ") || colon == std::string::npos) continue;
    values[line.substr(3, colon - 3)] = line.substr(colon + 2);
  }
  const auto value = [&](const std::string& key) -> const std::string& {
    if (!values.contains(key)) throw std::runtime_error("its first comment gives no " + key);
    return values[key];
  };
  Setting setting = {value("program"), 0, value("stress")};
  const std::string& input = value("input");
  const char* const last = input.data() + input.size();
  if (input.empty() || std::from_chars(input.data(), last, setting.input).ptr != last) {
    throw std::runtime_error("its input is not a number");
  }
  return {ParseBuild(value("compiler"), value("flags")),
          {setting, value("failure"), value("difference")},
          value("group"),
          text.substr(end + kEndOfComment.size())};
}

}  // namespace

std::string Build::Flags() const {
  return fmt::format("-O{} -DMEMORY_CHECKED={:d}{}", optimisation, checked,
                     sanitized ? " -fsanitize=address" : "");
}

size_t Finding::Lines() const { return std::ranges::count(source, '\n'); }

std::string Finding::Describe() const {
  return fmt::format("{}: {} ({} {}, stress {})", failure.oracle, failure.difference,
                     build.compiler, build.Flags(), failure.setting.stress);
}

std::string ToText(const Finding& finding) {
  const Failure& failure = finding.failure;
  return fmt::format(
      "{}// compiler: {}\n// flags: {}\n// program: {}\n// input: {}\n// stress: {}\n"
      "// failure: {}\n// difference: {}\n// group: {}\n{}{}",
      kTitle, finding.build.compiler, finding.build.Flags(), failure.setting.program,
      failure.setting.input, failure.setting.stress, failure.oracle, failure.difference,
      finding.group, kEndOfComment, finding.source);
}

bool IsFinding(const fs::path& file) { return file.extension() == kExtension; }

Finding ReadFinding(const fs::path& file) {
  const std::string text = Models::ReadFile(file, kLargestFile);
  try {
    Finding finding = Parse(text);
    if (fs::is_regular_file(LogOf(file))) {
      finding.failure.log = Models::ReadFile(LogOf(file), kLargestFile);
    }
    return finding;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.native(), error.what()));
  }
}

fs::path SaveFinding(const Finding& finding, const fs::path& folder) {
  const std::string text = ToText(finding);
  std::string stem = finding.group.substr(0, 80);
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  const auto stamp = static_cast<uint32_t>(std::hash<std::string>()(text));
  fs::path file = folder / fmt::format("{}-{:08x}{}", stem, stamp, kExtension);
  fs::create_directories(folder);
  if (!finding.failure.log.empty()) Models::ReplaceFile(LogOf(file), finding.failure.log);
  Models::ReplaceFile(file, text);
  return file;
}

}  // namespace Compiled
