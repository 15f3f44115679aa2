#include "models/runner/Files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace Models {
namespace {

[[noreturn]] void ThrowFor(const std::filesystem::path& path) {
  throw std::system_error(errno, std::generic_category(), path.native());
}

void Flush(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) ThrowFor(path);
  const int error = fdatasync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category(), path.native());
}

// Only where they differ, since some file systems refuse to set any.
void CopyPermissions(const std::filesystem::path& from, const std::filesystem::path& to) {
  const std::filesystem::file_status original = status(from);
  if (exists(original) && original.permissions() != status(to).permissions()) {
    permissions(to, original.permissions());
  }
}

}  // namespace

std::string ReadFile(const std::filesystem::path& path, size_t limit) {
  std::ifstream file(path, std::ios::binary);
  if (!file) ThrowFor(path);
  std::string contents;
  std::array<char, 16384> chunk;
  while (file && contents.size() < limit) {
    file.read(chunk.data(), std::min(chunk.size(), limit - contents.size()));
    contents.append(chunk.data(), file.gcount());
  }
  if (file.bad()) ThrowFor(path);
  return contents;
}

void WriteFile(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) ThrowFor(path);
}

void ReplaceFile(const std::filesystem::path& path, std::string_view contents) {
  const std::filesystem::path partial =
      path.parent_path() / (kPartialPrefix + std::to_string(getpid()));
  try {
    WriteFile(partial, contents);
    Flush(partial);
    CopyPermissions(path, partial);
    std::filesystem::rename(partial, path);
  } catch (const std::system_error& error) {
    unlink(partial.c_str());
    throw std::system_error(error.code(), path.native());
  }
}

}  // namespace Models
