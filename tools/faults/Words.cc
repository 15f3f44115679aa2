#include "tools/faults/Words.h"

#include <algorithm>
#include <cctype>
#include <map>

namespace Faults {
namespace {

bool IsInName(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// A name counts for more than punctuation, but one long name must not outweigh its line.
size_t WeightOf(const Word& word) { return std::min<size_t>(word.text.size(), 3); }

// Entry [i][j] is the most weight that `left` from i and `right` from j have in common, in order.
std::vector<std::vector<size_t>> CommonWeights(const Words& left, const Words& right) {
  std::vector table(left.size() + 1, std::vector<size_t>(right.size() + 1));
  for (size_t i = left.size(); i-- > 0;) {
    for (size_t j = right.size(); j-- > 0;) {
      table[i][j] = left[i] == right[j] ? table[i + 1][j + 1] + WeightOf(left[i])
                                        : std::max(table[i + 1][j], table[i][j + 1]);
    }
  }
  return table;
}

// For each word of `old`, the word of `now` that is the same or has taken its place.
std::vector<std::optional<size_t>> Align(const Words& old, const Words& now) {
  const auto table = CommonWeights(old, now);
  std::vector<std::optional<size_t>> places(old.size());
  for (size_t i = 0, j = 0; i < old.size() && j < now.size();) {
    const bool renamed =
        table[i + 1][j + 1] == table[i][j] && IsInName(old[i].text[0]) && IsInName(now[j].text[0]);
    if (old[i] == now[j] || renamed) {
      places[i++] = j++;
    } else {
      ++(table[i + 1][j] >= table[i][j + 1] ? i : j);
    }
  }
  return places;
}

}  // namespace

Words WordsOf(std::span<const std::string> lines) {
  Words words;
  std::string space;
  for (const unsigned char c : TextOf(lines)) {
    if (std::isspace(c) != 0) {
      space += static_cast<char>(c);
      continue;
    }
    const bool continues =
        space.empty() && !words.empty() && IsInName(c) && IsInName(words.back().text.back());
    if (!continues) words.push_back({space, ""});
    words.back().text += static_cast<char>(c);
    space.clear();
  }
  return words;
}

std::set<std::string> NamesIn(const Words& words) {
  std::set<std::string> names;
  for (const Word& word : words) {
    if (IsInName(word.text[0])) names.insert(word.text);
  }
  return names;
}

double Likeness(const Words& left, const Words& right) {
  if (left == right) return 1;
  size_t weight = 0;
  for (const Words* words : {&left, &right}) {
    for (const Word& word : *words) weight += WeightOf(word);
  }
  return 2.0 * static_cast<double>(CommonWeights(left, right)[0][0]) / static_cast<double>(weight);
}

std::optional<Lines> Transplant(const Words& old, const Words& changed, const Words& now) {
  const size_t shorter = std::min(old.size(), changed.size());
  size_t head = 0;
  size_t tail = 0;
  while (head < shorter && old[head] == changed[head]) ++head;
  while (head + tail < shorter &&
         old[old.size() - 1 - tail] == changed[changed.size() - 1 - tail]) {
    ++tail;
  }
  const std::vector<std::optional<size_t>> places = Align(old, now);
  const std::optional<size_t> last_of_head = head != 0 ? places[head - 1] : 0;
  const std::optional<size_t> first_of_tail = tail != 0 ? places[old.size() - tail] : now.size();
  if (!last_of_head || !first_of_tail) return std::nullopt;
  std::map<std::string, std::string> names;
  for (size_t i = 0; i < old.size(); ++i) {
    if (const std::optional<size_t> place = places[i]) names.emplace(old[i].text, now[*place].text);
  }

  std::string text;
  for (size_t j = 0; head != 0 && j <= *last_of_head; ++j) text += now[j].space + now[j].text;
  for (size_t k = head; k < changed.size() - tail; ++k) {
    const Word& word = changed[k];
    text += word.space + names.emplace(word.text, word.text).first->second;
  }
  for (size_t j = *first_of_tail; j < now.size(); ++j) {
    text +=
        (j == *first_of_tail ? changed[changed.size() - tail].space : now[j].space) + now[j].text;
  }
  return LinesOf(text);
}

}  // namespace Faults
