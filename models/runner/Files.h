#pragma once

// Whole files. Each function throws std::system_error with the path and the cause.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace Models {

// Stops after `limit` bytes, so an endless or huge file costs no more than that.
std::string ReadFile(const std::filesystem::path& path, size_t limit = SIZE_MAX);

void WriteFile(const std::filesystem::path& path, std::string_view contents);

// Begins the name of a file that is still being written, which a kill may leave behind.
inline constexpr char kPartialPrefix[] = ".partial-";

// Leaves either the old contents or the new, whatever happens. An old file's permissions are kept.
void ReplaceFile(const std::filesystem::path& path, std::string_view contents);

}  // namespace Models
