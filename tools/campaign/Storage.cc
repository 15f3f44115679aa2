#include "tools/campaign/Storage.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "models/runner/Files.h"

namespace Campaign {
namespace {

int OrThrow(int result, const fs::path& subject) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), subject.native());
  return result;
}

struct flock WholeFile() {
  struct flock range = {};
  range.l_type = F_WRLCK;
  return range;
}

}  // namespace

Descriptor::Descriptor(const fs::path& path, int flags)
    : number_(OrThrow(open(path.c_str(), flags | O_CLOEXEC, 0666), path)) {}

Descriptor::Descriptor() : number_(OrThrow(memfd_create("campaign", MFD_CLOEXEC), "memfd")) {}

Descriptor::~Descriptor() { close(number_); }

fs::path Descriptor::Path() const { return fmt::format("/proc/{}/fd/{}", getpid(), number_); }

Lock::Lock(const fs::path& path) : file_(path, O_RDWR | O_CREAT) {}

void Lock::Take() const {
  struct flock range = WholeFile();
  OrThrow(TEMP_FAILURE_RETRY(fcntl(file_.Number(), F_OFD_SETLKW, &range)), "lock");
}

bool Lock::TryToTake() const {
  struct flock range = WholeFile();
  const int result = fcntl(file_.Number(), F_OFD_SETLK, &range);
  if (result < 0 && (errno == EAGAIN || errno == EACCES)) return false;
  return OrThrow(result, "lock") == 0;
}

void Lock::ShareWithChildren() const { OrThrow(fcntl(file_.Number(), F_SETFD, 0), "lock"); }

bool Lock::IsHeld(const fs::path& path) {
  if (!fs::exists(path)) return false;
  struct flock range = WholeFile();
  OrThrow(fcntl(Descriptor(path, O_RDONLY).Number(), F_OFD_GETLK, &range), path);
  return range.l_type != F_UNLCK;
}

void RemovePartialFiles(const fs::path& folder) {
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (file.filename().native().starts_with(Models::kPartialPrefix)) fs::remove(file);
  }
}

std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code vanished;
    if (entry.is_regular_file(vanished) && !entry.path().filename().native().starts_with('.')) {
      files.push_back(entry);
    }
  }
  std::ranges::sort(files, {}, &fs::path::native);
  return files;
}

std::string NameForContents(std::string_view contents) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
  for (const unsigned char byte : contents) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace Campaign
