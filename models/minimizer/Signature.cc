#include "models/minimizer/Signature.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "models/runner/Finding.h"

namespace Models {
namespace {

// Template arguments, parameter lists and asides, however they nest.
std::string WithoutBrackets(std::string_view text) {
  std::string kept;
  std::string closers;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    // Not the "<" of a comparison.
    const bool opens_template = c == '<' && i > 0 && std::isalnum(uint8_t(text[i - 1])) != 0;
    if (c == '(' || opens_template) {
      closers += c == '(' ? ')' : '>';
    } else if (closers.empty()) {
      kept += c;
    } else if (c == closers.back()) {
      closers.pop_back();
    }
  }
  return kept;
}

bool Varies(std::string_view word, bool names_cpp_types) {
  const size_t first = std::min(word.size(), word.find_first_not_of("'\"`"));
  const std::string_view bare = word.substr(first, word.find_last_not_of("'\"`.,:;") + 1 - first);
  return word.find_first_of("0123456789/") != std::string_view::npos ||
         std::ranges::count(kTypeNames, bare) != 0 ||
         (names_cpp_types && bare.starts_with("Models::"));
}

}  // namespace

std::string SignatureOf(const Provenance& failure) {
  std::string_view difference = failure.difference;
  difference.remove_prefix(ContextOf(MovingOf(difference)).size());
  std::string signature = failure.oracle + ':';
  std::istringstream words(WithoutBrackets(difference));
  for (std::string word; words >> word;) {
    if (!Varies(word, failure.oracle == kAbort)) signature += ' ' + word;
  }
  return signature;
}

bool IsAsRecorded(const Provenance& recorded, const Provenance& seen) {
  return recorded.difference.empty() ? recorded.oracle == seen.oracle
                                     : SignatureOf(recorded) == SignatureOf(seen);
}

}  // namespace Models
