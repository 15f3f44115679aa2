#pragma once

// Files that survive a kill at any moment. Errors are thrown as std::system_error.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace Campaign {

namespace fs = std::filesystem;

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags);
  // A file in memory, which a full disk cannot cut short.
  Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int Number() const { return number_; }
  // A name by which this process and its children can open it.
  [[nodiscard]] fs::path Path() const;

 private:
  int number_;
};

// A lock that the kernel frees when its holders end, however they end.
class Lock {
 public:
  explicit Lock(const fs::path& path);

  void Take() const;
  [[nodiscard]] bool TryToTake() const;
  // Children hold it too from now on.
  void ShareWithChildren() const;

  // Asks without taking it, so that asking never turns anyone away.
  static bool IsHeld(const fs::path& path);

 private:
  Descriptor file_;
};

// What Models::ReplaceFile leaves behind if it is killed.
void RemovePartialFiles(const fs::path& folder);

// The regular files directly in a folder, sorted, less hidden ones. A missing folder has none.
std::vector<fs::path> FilesIn(const fs::path& folder);

// The same on every machine and in every release.
std::string NameForContents(std::string_view contents);

}  // namespace Campaign
