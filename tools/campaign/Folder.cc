#include "tools/campaign/Folder.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "models/runner/Files.h"

namespace Campaign {
namespace {

constexpr char kStateFile[] = "campaign.json";
constexpr char kReserveFile[] = ".reserve";
constexpr off_t kReserveBytes = 16 << 20;

// libFuzzer ignores errors in writing, so stop before it meets one.
constexpr uintmax_t kLeastFreeBytes = 2 << 20;

// The root of a new disk holds lost+found.
bool HoldsNothing(const fs::path& folder) {
  return std::ranges::all_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return name.starts_with(Models::kPartialPrefix) || name == "lost+found";
  });
}

}  // namespace

Folder::Folder(const fs::path& path) : root_(fs::canonical(path)) {}

bool Folder::IsCampaign(const fs::path& path) { return fs::exists(path / kStateFile); }

Folder Folder::Open(const fs::path& path) {
  if (!IsCampaign(path)) {
    throw std::runtime_error(
        fmt::format("{} is not a campaign: {}", path.native(),
                    fs::exists(path) ? "it has no campaign.json" : "there is no such folder"));
  }
  Folder folder(path);
  static_cast<void>(folder.LoadState());
  return folder;
}

Folder Folder::OpenOrCreate(const fs::path& path) {
  if (IsCampaign(path)) return Open(path);
  if (path.empty() || (fs::exists(path) && !(fs::is_directory(path) && HoldsNothing(path)))) {
    throw std::runtime_error(fmt::format(
        "\"{}\" is neither a campaign nor an empty folder; choose another --dir", path.native()));
  }
  fs::create_directories(path);
  Folder folder(path);
  folder.Save({});
  folder.Write(folder.root_ / ".gitignore", "*\n");
  return folder;
}

State Folder::LoadState() const { return Load<State>(root_ / kStateFile); }

void Folder::Save(const State& state) const { Write(root_ / kStateFile, Serialise(state)); }

void Folder::HoldReserve() const {
  const Descriptor file(root_ / kReserveFile, O_WRONLY | O_CREAT);
  if (const int error = posix_fallocate(file.Number(), 0, kReserveBytes)) {
    ReleaseReserve();
    throw std::system_error(error, std::generic_category(), root_.native());
  }
}

void Folder::ReleaseReserve() const { fs::remove(root_ / kReserveFile); }

bool Folder::OutOfSpace() const {
  if (fs::space(root_).available < kLeastFreeBytes) ReleaseReserve();
  return !fs::exists(root_ / kReserveFile);
}

void Folder::Write(const fs::path& path, std::string_view contents) const {
  try {
    Models::ReplaceFile(path, contents);
  } catch (const std::system_error& error) {
    if (!IsOutOfSpace(error)) throw;
    ReleaseReserve();
    Models::ReplaceFile(path, contents);
  }
}

bool IsOutOfSpace(const std::exception& error) {
  const auto* const system = dynamic_cast<const std::system_error*>(&error);
  return system != nullptr &&
         (system->code().value() == ENOSPC || system->code().value() == EDQUOT);
}

}  // namespace Campaign
