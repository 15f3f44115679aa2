#pragma once

// What differs between hunting in the collector and in the allocator. A hunter links Main.cc, a
// fuzz target, and one definition of these.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "models/generator/Random.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace Faults {

// Defined by Main.cc. To be called before each program runs.
void Announce(std::span<const uint8_t> program);

// Each runs one or a few programs, and ends the process if one fails.
void CheckProperty(Models::Random& random);
void Stress(Models::Random& random);

bool Fails(const std::filesystem::path& file);
// The number of operations and the contents of a smaller file that fails in the same way.
std::optional<std::pair<size_t, std::string>> Shrink(const std::filesystem::path& input);

// Defined by Main.cc. Runs `body` in a child, and gives the kind of failure that ended it, or "".
std::string FailureOf(const std::function<void()>& body);

}  // namespace Faults
