#include "tools/faults/Refresh.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "tools/copy/Patch.h"
#include "tools/faults/Words.h"

namespace Faults {
namespace {

constexpr double kLeastLikeness = 0.7;
// So that lines which were reworded in place beat their twins in another file.
constexpr double kLikenessElsewhere = 0.85;
constexpr size_t kMostContext = 3;

struct Place {
  [[nodiscard]] auto Rank() const { return std::pair(likeness, context); }

  std::string path;
  size_t line;
  size_t length;
  double likeness;
  size_t context;  // Lines around it that are as the patch has them.
};

size_t CountContext(const Edit& edit, const Lines& file, size_t line, size_t length) {
  const auto before = std::mismatch(edit.before.rbegin(), edit.before.rend(),
                                    std::reverse_iterator(file.begin() + line), file.rend());
  const auto after =
      std::mismatch(edit.after.begin(), edit.after.end(), file.begin() + line + length, file.end());
  return (before.first - edit.before.rbegin()) + (after.first - edit.after.begin());
}

// Punctuation alone makes any two short calls look alike.
double ShareMentioned(const std::set<std::string>& names, const std::string& text) {
  const auto mentioned = std::ranges::count_if(
      names, [&](const std::string& name) { return text.find(name) != std::string::npos; });
  return names.empty() ? 1 : static_cast<double>(mentioned) / static_cast<double>(names.size());
}

// The formatter may have broken or joined a line.
void FindPlaces(const Edit& edit, const std::string& path, const Lines& file,
                std::vector<Place>& places) {
  const Words wanted = WordsOf(edit.removed);
  const std::set<std::string> names = NamesIn(wanted);
  const size_t usual = edit.removed.size();
  for (size_t line = 0; line < file.size(); ++line) {
    for (const size_t length : {usual - 1, usual, usual + 1}) {
      if (length == 0 || line + length > file.size()) continue;
      if (length != usual && (file[line].empty() || file[line + length - 1].empty())) continue;
      const std::span<const std::string> lines = std::span(file).subspan(line, length);
      if (ShareMentioned(names, TextOf(lines)) < kLeastLikeness) continue;
      double likeness = Likeness(wanted, WordsOf(lines));
      if (likeness < kLeastLikeness) continue;
      if (path != edit.path) likeness *= kLikenessElsewhere;
      places.push_back({path, line, length, likeness, CountContext(edit, file, line, length)});
    }
  }
}

std::runtime_error Lost(const Edit& edit, std::string_view why) {
  return std::runtime_error(fmt::format("{}, once at {}:{}:\n{}", why, edit.path, edit.line + 1,
                                        TextOf(edit.removed) + "Make the patch again."));
}

Place Locate(const Copy::Tree& tree, const Edit& edit) {
  std::vector<Place> places;
  if (tree.contains(edit.path)) {
    FindPlaces(edit, edit.path, LinesOf(tree.at(edit.path).contents), places);
  }
  if (std::ranges::count(places, 1, &Place::likeness) == 0) {
    const std::string folder = edit.path.substr(0, edit.path.find('/') + 1);
    for (const auto& [path, file] : tree) {
      if (path == edit.path || !path.starts_with(folder) || path.ends_with("Test.cc")) continue;
      FindPlaces(edit, path, LinesOf(file.contents), places);
    }
  }
  if (places.empty()) throw Lost(edit, "these lines are gone");
  const Place best = std::ranges::max(places, {}, &Place::Rank);
  if (std::ranges::count(places, best.Rank(), &Place::Rank) > 1) {
    throw Lost(edit, "several places are like these lines");
  }
  return best;
}

// Lines that are only added are found by a neighbour, which then counts as replaced.
Edit Anchored(Edit edit) {
  if (!edit.removed.empty()) return edit;
  if (!edit.before.empty()) {
    edit.removed = {edit.before.back()};
    edit.added.insert(edit.added.begin(), edit.before.back());
    edit.before.pop_back();
  } else if (!edit.after.empty()) {
    edit.removed = {edit.after.front()};
    edit.added.push_back(edit.after.front());
    edit.after.erase(edit.after.begin());
  } else {
    throw Lost(edit, "nothing says where the added lines go");
  }
  return edit;
}

void Apply(Copy::Tree& tree, const Edit& edit) {
  const Place place = Locate(tree, edit);
  Lines file = LinesOf(tree.at(place.path).contents);
  const auto first = file.begin() + place.line;
  const Lines now(first, first + place.length);
  const std::optional<Lines> added =
      now == edit.removed ? edit.added
                          : Transplant(WordsOf(edit.removed), WordsOf(edit.added), WordsOf(now));
  if (!added) throw Lost(edit, "these lines have changed too much");
  file.insert(file.erase(first, first + place.length), added->begin(), added->end());
  tree.at(place.path).contents = TextOf(file);
}

// Whether the lines that it replaces occur only once, so that it cannot apply in the wrong place.
bool StandsAlone(const Copy::Tree& tree, const Edit& edit) {
  if (edit.creates_file) return true;
  const std::string text = '\n' + tree.at(edit.path).contents;
  const std::string lines = '\n' + TextOf(edit.removed);
  return !edit.removed.empty() && text.find(lines) == text.rfind(lines);
}

std::string SmallDiff(const Copy::Tree& before, const Copy::Tree& after, size_t context) {
  Lines diff = LinesOf(Copy::Diff(before, after, static_cast<int>(context)));
  // These hashes would change with every edit of the file.
  std::erase_if(diff, [](const std::string& line) { return line.starts_with("index "); });
  const auto stands_alone = [&](const Edit& edit) { return StandsAlone(before, edit); };
  if (context != 0 || std::ranges::all_of(EditsOf(TextOf(diff)), stands_alone)) return TextOf(diff);
  return SmallDiff(before, after, 1);
}

}  // namespace

std::string Refreshed(const Copy::Tree& tree, const std::string& patch) try {
  Copy::Patched(FilesFor(tree, patch), patch);
  return patch;
} catch (const std::runtime_error&) {
  const std::vector<Edit> edits = EditsOf(patch);
  Copy::Tree changed = tree;
  size_t context = 0;
  for (const Edit& edit : edits) {
    if (edit.deletes_file) {
      changed.erase(edit.path);
    } else if (edit.creates_file) {
      changed[edit.path].contents = TextOf(edit.added);
    } else {
      Apply(changed, Anchored(edit));
    }
    context = std::max(context, std::min({edit.before.size(), edit.after.size(), kMostContext}));
  }
  if (changed == tree) throw;
  return HeaderOf(patch) + SmallDiff(tree, changed, context);
}

}  // namespace Faults
