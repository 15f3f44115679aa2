#include "collector/pacing/Stress.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>

#include "heap/Platform.h"

namespace Memory::Internal {

Stress StressFromEnvironment() {
  const char* value = std::getenv("MEMORY_STRESS");
  std::string text = value != nullptr ? value : "";
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));

  Stress stress;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(", \t\r\n"));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    if (word.empty()) continue;
    const bool all = word == "all";
    const Stress named{all || word == "move", all || word == "collect", all || word == "step",
                       all || word == "verify"};
    if (!IsAnyOn(named)) {
      Fatal({"MEMORY_STRESS has the unknown mode '", word,
             "'. The modes are move, collect, step, verify and all."});
    }
    stress = stress | named;
  }
  return stress;
}

}  // namespace Memory::Internal
