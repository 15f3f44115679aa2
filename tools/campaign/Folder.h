#pragma once

// A campaign's folder. docs/campaigns.md describes its layout.

#include <cstddef>
#include <string_view>

#include "tools/campaign/Records.h"
#include "tools/campaign/Storage.h"

namespace Campaign {

class Folder {
 public:
  // Throws unless it is a campaign that this release can read.
  static Folder Open(const fs::path& path);
  // Also accepts a folder that is missing or empty, and makes it a campaign.
  static Folder OpenOrCreate(const fs::path& path);
  static bool IsCampaign(const fs::path& path);

  [[nodiscard]] const fs::path& Root() const { return root_; }
  [[nodiscard]] fs::path Programs() const { return root_ / "bin"; }
  [[nodiscard]] fs::path Findings() const { return root_ / "findings"; }
  [[nodiscard]] fs::path Inbox() const { return root_ / "inbox"; }
  [[nodiscard]] fs::path Work() const { return root_ / "work"; }
  [[nodiscard]] fs::path RunLock() const { return root_ / ".running"; }

  // A worker's own files.
  struct Desk {
    fs::path root;

    [[nodiscard]] fs::path ProgressFile() const { return root / "progress.json"; }
    [[nodiscard]] fs::path Pending() const { return root / "failure.json"; }
    [[nodiscard]] fs::path NewInputs(const char* target) const { return root / target; }
    [[nodiscard]] fs::path Scratch() const { return root / "scratch"; }
  };
  [[nodiscard]] Desk DeskOf(size_t worker) const { return {Work() / std::to_string(worker)}; }

  [[nodiscard]] State LoadState() const;
  void Save(const State& state) const;

  // Space is held back while a campaign runs. On a full disk it is given up, so that what is in
  // hand can still be saved, and its absence tells every process to stop.
  void HoldReserve() const;
  void ReleaseReserve() const;
  [[nodiscard]] bool OutOfSpace() const;

  // Models::ReplaceFile, drawing on the reserve if it must.
  void Write(const fs::path& path, std::string_view contents) const;

 private:
  explicit Folder(const fs::path& path);

  fs::path root_;
};

// Whether the error is a full disk or quota.
bool IsOutOfSpace(const std::exception& error);

}  // namespace Campaign
