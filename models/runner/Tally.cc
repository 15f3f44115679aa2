#include "models/runner/Tally.h"

#include <sstream>

namespace Models {

uint64_t Tally::Count(const std::string& name) const {
  const auto found = counts.find(name);
  return found == counts.end() ? 0 : found->second;
}

Tally& Tally::operator+=(const Tally& other) {
  for (const auto& [name, count] : other.counts) counts[name] += count;
  for (const auto& [name, reached] : other.states) states[name] |= reached;
  return *this;
}

std::string ToText(const Tally& tally) {
  std::ostringstream text;
  for (const auto& [name, count] : tally.counts) text << "count " << count << ' ' << name << '\n';
  for (const auto& [name, reached] : tally.states)
    text << "state " << reached << ' ' << name << '\n';
  return text.str();
}

Tally TallyFromText(std::string_view text) {
  std::istringstream lines{std::string(text)};
  Tally tally;
  std::string kind;
  std::string name;
  for (uint64_t value = 0; std::getline(lines >> kind >> value >> std::ws, name);) {
    if (kind == "count") {
      tally.counts[name] += value;
    } else {
      tally.states[name] |= value != 0;
    }
  }
  return tally;
}

}  // namespace Models
