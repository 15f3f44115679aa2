#include "tools/validate/Workshop.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "tools/copy/Patch.h"

namespace Validate {

namespace fs = std::filesystem;

Workshop::Workshop(const Change& change, Progress progress)
    : change_(change), progress_(std::move(progress)) {
  copy_.Sync(change.after);
}

Copy::Folder& Workshop::Open(Side side) {
  if (side == side_) return copy_;
  if (side == Side::kUnmoving) {
    const auto design = change_.before.find(kUnmovingDesign);
    if (design == change_.before.end()) throw std::runtime_error("the design is missing");
    copy_.Sync(Copy::Patched(change_.before, design->second.contents));
  } else {
    copy_.Sync(side == Side::kAfter ? change_.after : change_.before);
  }
  side_ = side;
  return copy_;
}

void Workshop::RequireUnchangedToBuild(const std::vector<std::string>& labels,
                                       const Copy::BuildOptions& options,
                                       const Copy::BuildError& error) {
  const std::string_view errors = error.what();
  const auto is_named = [&](const std::string& path) {
    return errors.find(path) != std::string_view::npos;
  };
  if (std::ranges::any_of(change_.paths, is_named)) return;
  try {
    Build(Side::kBefore, labels, options);
  } catch (const Copy::BuildError& older) {
    throw std::runtime_error(std::string("the unchanged code does not compile either:\n") +
                             older.what());
  }
}

Cli::Workspace Workshop::Build(Side side, const std::vector<std::string>& labels,
                               const Copy::BuildOptions& options) {
  Open(side);
  fs::path& folder = programs_[{side, options.flavour}];
  if (folder.empty()) folder = scratch_.NewFolder();
  std::vector<std::string> missing;
  std::vector<std::string> names;
  for (const std::string& label : labels) {
    if (fs::exists(folder / NameOf(label))) continue;
    missing.push_back(label);
    names.push_back(NameOf(label));
  }
  if (!missing.empty()) {
    Show(fmt::format("building the {} code: {}", side == Side::kAfter ? "changed" : "unchanged",
                     fmt::join(names, ", ")));
    try {
      copy_.Build(missing, options);
    } catch (const Copy::BuildError& error) {
      if (side == Side::kAfter) RequireUnchangedToBuild(missing, options, error);
      throw;
    }
    for (const std::string& label : missing) {
      fs::copy_file(copy_.PathOf(label, options), folder / NameOf(label));
    }
    if (side == Side::kAfter) warned_.merge(std::set(copy_.FilesWithWarnings()));
  }
  return {copy_.Root(), folder};
}

std::string NameOf(const std::string& label) { return label.substr(label.find(':') + 1); }

}  // namespace Validate
