#include "tools/campaign/Corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "models/program/Bytes.h"
#include "models/program/Text.h"
#include "models/runner/Files.h"
#include "models/runner/Input.h"

namespace Campaign {
namespace {

uint64_t BytesOnDisk(const fs::path& file) {
  constexpr uint64_t kBlock = 4096;
  std::error_code vanished;
  const uint64_t size = fs::file_size(file, vanished);
  return vanished ? 0 : (size + kBlock - 1) / kBlock * kBlock;
}

std::string ReadBounded(const fs::path& file) {
  std::string input = Models::ReadFile(file, kMaxInputBytes + 1);
  if (input.size() > kMaxInputBytes) {
    throw std::runtime_error(fmt::format("{}: the input is larger than the limit of {} KiB",
                                         file.native(), kMaxInputBytes >> 10));
  }
  return input;
}

// Only the collector's inputs have a header. ReadInput refuses those of a later version.
bool AddLooseFile(const Folder& folder, const fs::path& file) {
  const Corpus collector(folder, TargetNamed("collector"));
  if (file.extension() == ".trace" ||
      !Models::Parse(Models::ReadFile(file, kMaxInputBytes)).error) {
    const std::vector<uint8_t> bytes = Models::Encode(Models::ReadInput(file).program);
    return collector.Add(std::string(bytes.begin(), bytes.end()));
  }
  const std::string input = ReadBounded(file);
  if (!Models::HasBytesHeader({reinterpret_cast<const uint8_t*>(input.data()), input.size()})) {
    return Corpus(folder, TargetNamed("allocator")).Add(input);
  }
  Models::ReadInput(file);
  return collector.Add(input);
}

}  // namespace

Corpus::Corpus(const Folder& folder, const Target& target)
    : path_(folder.Root() / "corpus" / target.name),
      aside_(folder.Root() / "set-aside" / target.name) {}

uint64_t Corpus::Bytes() const {
  uint64_t total = 0;
  for (const fs::path& file : Files()) total += BytesOnDisk(file);
  return total;
}

bool Corpus::Add(std::string_view input) const {
  const std::string name = NameForContents(input);
  if (input.empty() || fs::exists(path_ / name) || fs::exists(aside_ / name)) return false;
  fs::create_directories(path_);
  // Not flushed: there are thousands, and their source still has them.
  const fs::path partial = path_ / (Models::kPartialPrefix + name);
  Models::WriteFile(partial, input);
  fs::rename(partial, path_ / name);
  return true;
}

void Corpus::Adopt(const fs::path& folder) const {
  fs::create_directories(path_);
  for (const fs::path& file : FilesIn(folder)) {
    const std::string input = Models::ReadFile(file);
    if (input.empty()) {
      fs::remove(file);
    } else {
      fs::rename(file, path_ / NameForContents(input));
    }
  }
}

void Corpus::SetAside(std::string_view input) const {
  const std::string name = NameForContents(input);
  fs::create_directories(aside_);
  std::error_code not_in_corpus;
  fs::rename(path_ / name, aside_ / name, not_in_corpus);
}

void Corpus::Trim(uint64_t bytes) const {
  std::vector<std::pair<uintmax_t, fs::path>> by_size;
  std::error_code vanished;
  for (const fs::path& file : Files()) by_size.emplace_back(fs::file_size(file, vanished), file);
  std::ranges::sort(by_size);
  uint64_t total = 0;
  for (const auto& [size, file] : by_size) {
    total += BytesOnDisk(file);
    if (total > bytes) fs::remove(file);
  }
}

size_t MergeInto(const Folder& folder, const fs::path& source) {
  size_t added = 0;
  if (!Folder::IsCampaign(source)) {
    const std::vector<fs::path> files = FilesIn(source);
    if (files.empty()) {
      throw std::runtime_error(source.native() + " is neither a campaign nor a folder of inputs");
    }
    for (const fs::path& file : files) added += AddLooseFile(folder, file);
    return added;
  }
  const Folder other = Folder::Open(source);
  for (const Target& target : kTargets) {
    const Corpus theirs(other, target);
    for (const std::vector<fs::path>& files : {theirs.Files(), theirs.FilesSetAside()}) {
      for (const fs::path& file : files) {
        // The other campaign may be running, and pruning.
        if (fs::exists(file)) added += Corpus(folder, target).Add(ReadBounded(file));
      }
    }
  }
  return added;
}

}  // namespace Campaign
