#pragma once

#include <chrono>
#include <string_view>

namespace Cli {

// Reads "500ms", "60s", "1.5m", "8h" or "2d"; a bare number is seconds. The error names `option`.
std::chrono::milliseconds ParseDuration(std::string_view option, std::string_view text);

}  // namespace Cli
