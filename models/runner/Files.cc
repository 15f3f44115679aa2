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
  const std::filesystem::path partial = path.native() + ".partial-" + std::to_string(getpid());
  WriteFile(partial, contents);
  std::filesystem::permissions(partial, std::filesystem::status(path).permissions());
  const int descriptor = open(partial.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = descriptor >= 0 && fdatasync(descriptor) == 0;
  if (descriptor >= 0) close(descriptor);
  if (!synced) ThrowFor(partial);
  std::filesystem::rename(partial, path);
}

}  // namespace Models
