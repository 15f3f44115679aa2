#pragma once

// A target's inputs. Each file is named after its contents, so copies from anywhere coincide.
// Fuzzers only read it: they write to their own folders, from which whole files are moved in.

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/campaign/Folder.h"
#include "tools/campaign/Targets.h"

namespace Campaign {

inline constexpr size_t kMaxInputBytes = 64 << 10;

class Corpus {
 public:
  Corpus(const Folder& folder, const Target& target);

  [[nodiscard]] const fs::path& Path() const { return path_; }
  [[nodiscard]] std::vector<fs::path> Files() const { return FilesIn(path_); }
  [[nodiscard]] std::vector<fs::path> FilesSetAside() const { return FilesIn(aside_); }
  // As the disk counts them, in whole blocks.
  [[nodiscard]] uint64_t Bytes() const;

  // Whether it was new.
  bool Add(std::string_view input) const;
  // Moves in the files of a folder on the same disk.
  void Adopt(const fs::path& folder) const;

  // An input that fails would stop every fuzzer as it starts. It waits here for new programs.
  void SetAside(std::string_view input) const;
  void RestoreSetAside() const { Adopt(aside_); }

  // Removes the largest inputs until the rest fit.
  void Trim(uint64_t bytes) const;

 private:
  fs::path path_;
  fs::path aside_;
};

// Adds the inputs of another campaign, or of a folder of inputs and traces. Gives how many were
// new.
size_t MergeInto(const Folder& folder, const fs::path& source);

}  // namespace Campaign
