#include "tools/faults/Fault.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>

#include "tools/copy/Git.h"
#include "tools/copy/Patch.h"
#include "tools/faults/Edits.h"

namespace Faults {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> PatchesUnder(const fs::path& folder) {
  std::vector<fs::path> patches;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (file.extension() == ".patch") patches.push_back(file);
  }
  std::ranges::sort(patches);
  return patches;
}

Fault ReadFault(const fs::path& file) {
  Fault fault;
  fault.name = file.stem();
  fault.patch = Copy::ReadPatch(file);
  std::string build;
  for (const std::string& line : Copy::Split(HeaderOf(fault.patch), '\n')) {
    std::string lower = line;
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    if (lower.starts_with("kind:")) {
      std::istringstream(lower.substr(lower.find(':') + 1)) >> fault.kind;
    } else if (lower.starts_with("build:")) {
      std::istringstream(lower.substr(lower.find(':') + 1)) >> build;
    } else {
      fault.summary += (fault.summary.empty() ? "" : " ") + line;
    }
  }
  const std::vector<Edit> edits = EditsOf(fault.patch);
  if (fault.summary.empty() || fault.kind.empty() || (build != "checked" && build != "unchecked") ||
      edits.empty()) {
    throw std::runtime_error(
        fmt::format("{}: a fault needs a sentence, a line `Kind: WORD`, a line `Build: checked` or "
                    "`Build: unchecked`, and then its patch",
                    file.native()));
  }
  fault.target = {edits.front().path.starts_with("src/allocator/"), build == "checked"};
  // The allocator's programs have no text form.
  fault.trace = fs::path(file).replace_extension(fault.target.allocator ? ".input" : ".trace");
  return fault;
}

}  // namespace

std::vector<Fault> ReadFaults(const fs::path& root, const std::vector<std::string>& names) {
  const std::vector<fs::path> all = PatchesUnder(root / "models/faults");
  std::vector<fs::path> chosen = names.empty() ? all : std::vector<fs::path>();
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all, fs::path(name).stem(), &fs::path::stem);
    if (found == all.end()) {
      throw std::runtime_error(fmt::format("no fault is named \"{}\"; --list shows them", name));
    }
    if (std::ranges::count(chosen, *found) == 0) chosen.push_back(*found);
  }
  std::vector<Fault> faults(chosen.size());
  std::ranges::transform(chosen, faults.begin(), ReadFault);
  return faults;
}

std::vector<fs::path> AllPatches(const fs::path& root) { return PatchesUnder(root / "models"); }

}  // namespace Faults
