#include "tools/cli/Duration.h"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <memory>
#include <stdexcept>

namespace Cli {

std::chrono::milliseconds ParseDuration(std::string_view option, std::string_view text) {
  constexpr double kDay = 86'400'000;
  const std::map<std::string_view, double> units = {{"ms", 1},     {"", 1000},       {"s", 1000},
                                                    {"m", 60'000}, {"h", 3'600'000}, {"d", kDay}};
  const char* const begin = std::to_address(text.begin());
  const char* const end = begin + text.size();
  double number = 0;
  const auto unit = units.find({std::from_chars(begin, end, number).ptr, end});
  const double milliseconds = unit == units.end() ? 0 : number * unit->second;
  if (!(milliseconds >= 1 && milliseconds <= 365 * kDay)) {
    throw std::runtime_error(fmt::format(
        "{} must be a time from 1ms to 365d, such as 90s, 5m or 8h, not \"{}\"", option, text));
  }
  return std::chrono::milliseconds(static_cast<int64_t>(milliseconds));
}

}  // namespace Cli
