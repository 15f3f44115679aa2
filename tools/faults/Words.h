#pragma once

// Compares and merges code word by word, so that layout and renamed identifiers do not matter.

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tools/faults/Edits.h"

namespace Faults {

// An identifier, a number or one other character.
struct Word {
  std::string space;  // What comes before it.
  std::string text;

  bool operator==(const Word& other) const { return text == other.text; }
};
using Words = std::vector<Word>;

Words WordsOf(std::span<const std::string> lines);
std::set<std::string> NamesIn(const Words& words);

// The share of their words that both have, in order. 1 for the same words.
double Likeness(const Words& left, const Words& right);

// Makes in `now` the change that turned `old` into `changed`. Gives nothing if the words on either
// side of that change are gone.
std::optional<Lines> Transplant(const Words& old, const Words& changed, const Words& now);

}  // namespace Faults
